"""Gives ZetaSQL the JSON on standard input: `scripts` to parse, and `guards` to try on lists of times."""

import json
import sys

from zetasql.api import CatalogBuilder, Parser, PreparedQuery
from zetasql.types import AnalyzerOptions, LanguageOptions, ZetaSQLBuiltinFunctionOptions

language = LanguageOptions.maximum_features()
functions = ZetaSQLBuiltinFunctionOptions(language_options=language)
catalog = CatalogBuilder("none").with_builtin_functions(functions).build()
options = AnalyzerOptions(language_options=language, default_timezone="UTC")


def passing(guard, times):
    test = guard.replace("@run_time", "TIMESTAMP_SECONDS(t)")
    listed = ",".join(map(str, times))
    source = f"(SELECT CAST(part AS INT64) AS t FROM UNNEST(SPLIT('{listed}')) AS part)"
    sql = f"SELECT t FROM {source} WHERE {test} ORDER BY t"
    with PreparedQuery.builder().set_sql(sql).set_analyzer_options(options).set_catalog(catalog).prepare() as query:
        return [row.cell[0].int64_value for row in query.execute().content.table_data.row]


def statements(script):
    return [
        type(node).__name__ for node in Parser.parse_script_static(script, language).statement_list_node.statement_list
    ]


asked = json.load(sys.stdin)
answer = {
    "guards": [passing(guard, times) for guard, times in asked.get("guards", [])],
    "scripts": [statements(script) for script in asked.get("scripts", [])],
}
json.dump(answer, sys.stdout)
