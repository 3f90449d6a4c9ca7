"""Seeded Makefiles and PowerShell scripts that hand a value to gcloud as a job's description."""

import random

COMMAND = "gcloud scheduler jobs create http j --uri=https://example.com --schedule='0 1 * * *'"

MAKE_VALUES = [
    *(
        "v",
        "v",
        "v",
        "v w",
        "$(T)v",
        "${T}v",
        "$Tv",
        "$(S)v",
        "v \\\n   w",
        "v\\\n\tw",
        "v # c",
        "v\\#w",
        "v$$w",
        "v  ",
        "",
    ),
    *(
        "$(T:t=u)",
        "$(subst t,u,$(T))",
        "$($(N))",
        "$(call F,v,w)",
        "$(foreach i,v w,$(i)$(T))",
        "$(if $(T),v,w)",
        "v;w",
    ),
]
MAKE_LINES = [
    *("S = %", "S = %", "S := %", "S ::= %", "S ?= %", "S += %", "S += %", "S=%", "T = t%", "T := t", "T += u", "T ="),
    *("override S = %", "override S += %", "export S = %", "export S", "undefine S", "S != echo z", "$(eval S = z)"),
    *("a: S = %", "a: S += %", "a: S ?= %", "a: S := %", "b: S = %", "b: S += %", "a b: S = %", "a: T = x", "b: T = y"),
    *(
        "a: private S = %",
        "b: override S = %",
        "a: export S = %",
        "%: S = z",
        "$(N) = %",
        "$(B): S = z",
        "-include more.mk",
    ),
    *("define S\nz\nendef", "define S :=\n$(T)\nendef", "define S +=\nz\nendef", "  S = %", "# c \\\nS = z"),
    *(
        "ifdef T\nS = %\nendif",
        "ifeq ($(T),t)\nS = %\nelse\nS = z\nendif",
        "ifndef T\nS += %\nendif",
        "ifdef T\nS ?= %\nendif",
    ),
]
MAKE_USES = ["'x$(S)x'"] * 4 + [
    '"x$(S)x"',
    '"x$${S}x"',
    "'x$(S)$(T)x'",
    "'x$@x'",
    "'x$(S) \\\n\t y'",
    '"x$(S) \\\n\t y"',
]

STRINGS = [
    *("'v'", "'v'", '"v"', '"v w"', "'it''s'", '"{""a"":1}"', "'{\"a\":1}'", '"a`nb"', '"a`tb`"c`$d``"', '"a`u{e9}"'),
    *(
        '"$T"',
        '"$t-v"',
        '"${T}v"',
        '"$($T)v"',
        '"$T.v"',
        '"$T[0]"',
        '"$script:T"',
        '"$env:E"',
        '"$T?v"',
        "'$T'",
        '"a\\b"',
    ),
    *("“v w”", "'v’s'", '@"\nv $T\n"@', "@'\nv 'w\n'@", '"v`\nw"', '"a$"', '"$1v"', '"$Té"'),
]
EXPRESSIONS = [
    *("%", "%", "%", "%", "%", "% + %", "%.Replace('v', 'w')", "%.ToUpper()", "% -replace 'v', 'w'", "'{0}' -f %"),
    *("%, %", "@(%, %)", "(%)", "$T", "5", "%[0]", "% | ForEach-Object { 'z' }", "% +\n  'z'"),
]
STATEMENTS = [
    *("$S = &", "$S = &", "$S = &", "$s=&", "$T = &", "$S += %", "[string]$S = &", "[int]$S = '05'", "$env:E = &"),
    *("$script:S = &", "$global:T = %", "${S} = %", "Set-Variable S %", "$S, $T = %, %", "$S = $T = %", "$S ??= %"),
    *("foreach ($S in %, %) { }", "if ($T) { $S = % }", "if ($false) { $S = % } else { $S = % }", "if($true){$S='z'}"),
    *("function f { $S = % }", "function g { $script:S = % }; g", "& { $S = % }", "1..2 | ForEach-Object { $S = % }"),
    *("<# $S = 'z' #>", "# $S = 'z'", "$h = @{ S = %; T = % }", "try { $S = % } catch { $S = % }", ". ./more.ps1"),
    *("for ($S = 1; $S -lt 3; $S++) { }", "Remove-Variable S", "switch (1) { 1 { $S = % } }", "$T = 'y'; $S = 'z'"),
]
ARGUMENTS = [
    *(["--description=$S", "--description $S", '--description="x${S}x"', '--description "x$S x"'] * 3),
    *("--description=%", "--description %", "--description=x$S.y", "--description $S.Length", "--description=a,b"),
    *(
        "--description ($S + 'x')",
        "--description=$($S)",
        "--description=a` b",
        "--description `\n  $S",
        "--description=a#b",
    ),
    *("--description %%", "--description=%%", "--description $S$T", "--description %.Trim()", '--description=\\"a\\"'),
]
CALLS = [
    *(["!"] * 8),
    "foreach ($S in 'p', 'q') { ! }",
    "function d($S) { ! }; d 'p'",
    "function d {\n  param([string]$S = 'p')\n  !\n}\nd -S 'q'",
    "function d { ! }\n$S = 'p'\nd",
    "foreach ($i in 1, 2) {\n  !\n  $S = 'p'\n}",
]


class Generator(random.Random):
    def fill(self, form: str, mark: str, pool: list[str]) -> str:
        first, *rest = form.split(mark)
        return first + "".join(self.choice(pool) + part for part in rest)

    def makefile(self) -> dict[str, str]:
        def line() -> str:
            form = self.choice(MAKE_LINES)
            value = self.choice(MAKE_VALUES).replace("v", self.choice("vpq"))
            return form if form.startswith("%") else form.replace("%", value)

        lines = ["N = S", "B = b", "F = $(2)$(1)", *(line() for _ in range(self.randint(1, 4)))]
        recipe = f"{COMMAND} --description={self.choice(MAKE_USES)}"
        rules = [f"a:\n\t{recipe}\nb:", f"a: b\nb:\n\t@{recipe}", f"a b:\n\t{recipe}", f"a: $(B)\nb: ; {recipe}"]
        lines.insert(self.randint(3, len(lines)), self.choice(rules))
        return {"Makefile": "\n".join(lines) + "\n", "more.mk": "S = more\n"}

    def powershell(self) -> dict[str, str]:
        statements = [self.choice(STATEMENTS) for _ in range(self.choice([0, 0, 1, 1, 2]))]
        statements = [line if line.startswith("&") else self.fill(line, "&", EXPRESSIONS) for line in statements]
        call = self.choice(CALLS).replace("!", f"{COMMAND} {self.choice(ARGUMENTS)}")
        first = self.choice(["$S = %", "$S = %", "param([string]$S = %)", "param(\n  $S = %,\n  $U = 1\n)"])
        script = self.fill("\n".join([first, "$T = 't'", *statements, call]), "%", STRINGS)
        return {"deploy.ps1": script + "\n", "more.ps1": "$S = 'more'\n"}
