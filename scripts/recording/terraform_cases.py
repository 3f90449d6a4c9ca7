"""Seeded Terraform expressions, each with the files that it needs."""

import random
import re
from dataclasses import dataclass, field

# A capital letter between angle brackets in a form is filled from the pool of that name.
POOLS = {
    "S": [
        *('"a"', '""', '"0 9 * * *"', '" a b "', '"a,b,,c"', '"05"', '"5"', '"1.50"', '"true"', '"1"', '"yes"'),
        *('"ßé"', '"e\\u0301"', '"a\\r\\n"', '"<&>"', '"\\u2028"', '"a/b.sql"', '"/"', '"/a/"', '"%d"', '"$${x}"'),
    ],
    "N": ["0", "1", "2", "7", "60", "-1", "-7", "1.5", "0.1", "0.2", "1.0", "1e3", "007", "9007199254740993"],
    "B": ["true", "false", "(<N> < <N>)", "(<P> == <P>)", "(<P> != <P>)", "(<B> && <B>)", "(<B> || <B>)", "!<B>"],
    "P": ["<S>", "<S>", "<N>", "<N>", "true", "null"],
    "L": [
        *("[]", "[<S>, <S>]", "[<N>, <N>, <N>]", "[<P>, <P>]", '["9", "17", "9"]', "[9, 17, 9]", "[[<P>], [<P>, <P>]]"),
        *('toset(["b", "a", "b"])', "toset([<P>, <P>])", "tolist([<P>, <P>])", "[<M>, <M>]", 'split(",", <S>)'),
    ],
    "M": [
        "{}",
        "{ a = <P> }",
        "{ b = <P>, a = <P> }",
        "{ a = { b = <P> } }",
        "{ a = [<P>] }",
        "tomap({ a = <P>, c = <P> })",
    ],
    "V": ["<P>", "<L>", "<M>"],
    "O": ["+", "-", "*", "/", "%"],
    "T": [
        *("string", "number", "bool", "any", "list(string)", "list(number)", "list(any)", "set(string)", "set(number)"),
        *("set(any)", "map(string)", "map(number)", "map(any)", "tuple([string, number])", "object({ a = string })"),
        *(
            'object({ a = optional(number, "3"), z = optional(string) })',
            "set(object({ a = any }))",
            "list(list(string))",
        ),
    ],
    "Y": [
        *(
            "a b",
            "0 9 * * *",
            "'*/5 * * * *'",
            "5",
            "05",
            "08",
            "-3",
            "+3",
            "1.50",
            "1e3",
            "0x1F",
            "0o17",
            "1_000",
            ".5",
        ),
        *("true", "True", "yes", "No", "on", "OFF", "y", "n", "~", "null", "Null", "", "09:00", "2027-01-02", ".inf"),
        *(
            "'5'",
            '"a\\tb"',
            "!!str 5",
            "|\n  x\n  y",
            ">-\n  x\n  y",
            "[1, a]",
            "{ on: 1, 2: b }",
            "30s",
            "1.2.3",
            "a # b",
        ),
    ],
    "D": [
        *(
            "${a}",
            "${a}\n",
            "x ${a} y",
            "$${a} %%{a}",
            "${upper(a)}",
            "${n + 1}",
            "${n}",
            "${l}",
            "a\r\n${a}\r\n",
            "\\n",
        ),
        *("%{ if n > 1 }big%{ else }small%{ endif }", "%{ if false }x%{ endif }", "%{ for x in l }${x},%{ endfor }"),
        *(
            "%{ for i, x in l ~}\n  ${i}=${x}\n%{ endfor ~}\n",
            "a  \n ${~ a ~} \n\n b",
            " %{~ if true ~} x %{~ endif ~} ",
        ),
    ],
}
FORMS = [
    *("<V>", "(<P> <O> <P>)", "(<N> <O> <N> <O> <N>)", "<B>", "(<B> ? <V> : <V>)", "(<B> ? <P> : <P>)", "<L>[<N>]"),
    *("(<B> ? <M> : <M>)", "(<B> ? <L> : <L>)", "<M>.a", '"x${<P>}"', '"${<V>}"', "[for x in <L> : x]"),
    *("{ for k, v in <L> : k => v }", "[for k, v in <M> : [k, v]]", "[for k, v in <L> : k if <B>]"),
    *('lookup(<M>, "a", <P>)', 'lookup(<M>, "z", <P>)', "element(<L>, <N>)", "length(<V>)", "length(<S>)"),
    *("tomap(<M>)", "tolist(<L>)", "toset(<L>)", "tostring(<P>)", "tonumber(<P>)", "tobool(<P>)", "coalesce(<P>, <P>)"),
    *(
        "merge(<M>, null, <M>)",
        "concat(<L>, <L>)",
        "flatten([<L>, <P>])",
        "keys(<M>)",
        "values(<M>)",
        "merge([<M>, <M>]...)",
    ),
    *("contains(<L>, <P>)", "join(<S>, <L>)", "split(<S>, <S>)", "trimspace(<P>)", "chomp(<S>)", "lower(<P>)"),
    *("upper(<S>)", "replace(<S>, <S>, <S>)", 'format("%s-%v", <P>, <V>)', 'format("%d %02d%%", <P>, <P>)'),
    *("base64encode(<P>)", "jsonencode(<V>)", "basename(<S>)", "trimsuffix(<S>, <S>)", "trimprefix(<S>, <S>)"),
    *("try(<M>.z, <P>)", "try(<L>[2], <P>)", "try(<S> + 1, <P>)", "try(tobool(<S>), <P>)", 'try("x${<P>}", <P>)'),
    *("jsondecode(jsonencode(<V>))", "nonsensitive(sensitive(<S>))", "nonsensitive(<S>)"),
]
USES = [
    "var.v",
    "var.v",
    "length(var.v)",
    'join(",", var.v)',
    "[for k, v in var.v : [k, v]]",
    "var.v == <P>",
    "var.v[0]",
]
OVERRIDES = [
    'variable "v" { default = <P> }',
    'variable "v" { description = "d" }',
    'variable "v" { type = string }',
    "locals { l = <P> }",
]


@dataclass
class Case:
    expression: str
    files: dict[str, str] = field(default_factory=dict)
    # It is Terraform as teams write it, so "unresolved" is no answer.
    must_resolve: bool = False


JOBS_YAML = "jobs:\n  - name: sync\n    schedule: '*/5 * * * *'\n    retries: 3\n    paused: false\n"
QUERIES = {"q/a.sql": "SELECT 1\n", "q/b.sql": "SELECT ${n}\n", "q/c.txt": "", "q/deep/d.sql": ""}
CHILD = {"main.tf": 'locals { p = "${path.module}/q/a.sql" }\n', **QUERIES}
JSON_FILE = '{"variable": {"m": {"default": {"a": "x"}}}, "locals": {"l": "${lookup(var.m, \\"a\\")} \\"y\\"\\n"}}'
COMMON = [
    Case('yamldecode(file("${path.module}/jobs.yaml"))', {"jobs.yaml": JOBS_YAML}),
    Case('{ for j in yamldecode(file("./c/jobs.yaml")).jobs : j.name => j.schedule }', {"c/jobs.yaml": JOBS_YAML}),
    Case('yamldecode(templatefile("j.yaml", { h = 3 }))', {"j.yaml": "d: &d { s: 0 ${h} * * * }\nj: { <<: *d }\n"}),
    Case(
        'jsondecode(file("j.json"))', {"j.json": '{\n\t"a": [1, 2.5, "x\\n\\u00e9"],\n\t"b": {"c": null, "d":true}\n}'}
    ),
    Case("file(local.p)", CHILD),
    Case('filebase64("q/a.sql")', QUERIES),
    Case('templatefile("${path.root}/q/b.sql", { n = 5 })', QUERIES),
    Case('{ for f in fileset("${path.module}/q", "*.sql") : trimsuffix(f, ".sql") => file("q/${f}") }', QUERIES),
    Case('[for f in fileset(path.module, "q/**/*.{sql,txt}") : basename(f)]', QUERIES),
    Case("local.l", {"main.tf.json": JSON_FILE}),
    Case('join(",", var.v)', {"main.tf": 'variable "v" {\n type = set(string)\n default = ["9", "17", "9"]\n}\n'}),
    Case('format("%d */%d * * *", 7 * 60 % 50, 24 / 4)'),
]


class Generator(random.Random):
    def fill(self, form: str) -> str:
        return re.sub(r"<([A-Z])>", lambda pool: self.fill(self.choice(POOLS[pool[1]])), form)

    def case(self) -> Case:
        dice = self.random()
        if dice < 0.66:
            return Case(self.fill(self.choice(FORMS)))
        if dice < 0.84:
            kind = self.fill("<T>")
            value = "<M>" if kind.startswith(("map", "object")) else "<L>" if "(" in kind else "<P>"
            variable = self.fill(f'variable "v" {{\n  type = {kind}\n  default = {value}\n}}\n')
            return Case(self.fill(self.choice(USES)), {"main.tf": variable})
        if dice < 0.88:
            files = {"main.tf": self.fill('variable "v" {\n  type = <T>\n  default = <P>\n}\nlocals { l = 1 }\n')}
            for name in self.sample(["override.tf", "a_override.tf", "z.a_override.tf", "b.auto.tfvars"], 2):
                files[name] = self.fill("v = <P>" if name.endswith("vars") else self.choice(OVERRIDES)) + "\n"
            return Case("[var.v, local.l]", files)
        if dice < 0.95:
            return Case('yamldecode(file("a.yaml"))', {"a.yaml": self.fill("key: <Y>\n")})
        return Case(
            'templatefile("t", { a = "é", n = 2, l = ["p", "q"] })', {"t": self.fill(self.choice(["<D>", "<D><D>"]))}
        )


def cases(seed: int, count: int) -> list[Case]:
    generator = Generator(seed)
    found = {repr(case): Case(case.expression, case.files, must_resolve=True) for case in COMMON}
    while len(found) < count:
        case = generator.case()
        found[repr(case)] = case
    return list(found.values())
