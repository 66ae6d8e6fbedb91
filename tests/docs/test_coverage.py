"""The docs cover the product as it is."""

import re
from inspect import signature
from pkgutil import resolve_name

from deskhand import Deskhand, Handle, Transaction, testing
from docs import make_reference
from tests.docs.reader import PAGES, README, ROOT, names_under, prose_of, table_under, text_of

SOURCE = "\n".join(map(text_of, (ROOT / "src").rglob("*.py")))
LIMITS = {
    "Bytes in a YAML file": "core.yaml_files:MAX_FILE_BYTES",
    "Values in a YAML file": "core.yaml_values:MAX_VALUES",
    "Fields in a type": "core.declarations:MAX_FIELDS",
    "Levels in a type": "core.declarations:MAX_TYPE_DEPTH",
    "Levels in YAML or JSON": "core.values:MAX_DEPTH",
    "Characters in an input": "runs.runner:MAX_INPUT",
    "Characters in a string": "core.scalars:MAX_TEXT",
    "Entries in a list": "core.conversion:MAX_LIST",
    "Characters in a message to an agent": "agents.member:MAX_MESSAGE",
    "Characters of SQL": "data.sql.language:MAX_SQL_LENGTH",
    "Values bound in a statement": "data.session:MAX_BOUND_VALUES",
    "Rows in one update or delete": "data.targets:MAX_ROWS_A_CHANGE",
    "Seconds between two statements of a write on PostgreSQL": "runs.state:IDLE_SECONDS",
    "Levels of calls within calls": "runs.context:MAX_NESTING",
    "Rows that a workflow's step is repeated for": "flows.running:MAX_REPEATS",
    "Rows of those at work at once": "flows.step:MAX_TOGETHER",
    "Rows that a step saves": "flows.steps.saving:MAX_SAVED_ROWS",
    "Retries of a step": "flows.step:MAX_RETRIES",
    "Runs that each set off the next": "calls.queueing:MAX_CHAIN",
    "Workflows that a finder's search gives": "flows.finder:MOST_FOUND",
    "Firings of a trigger in an hour": "flows.triggers.trigger:RUNS_AN_HOUR",
    "Bytes in a webhook's body": "server.guard:MAX_HOOK_BYTES",
    "Webhook deliveries from one address in a minute": "server.guard:DELIVERIES_A_MINUTE",
    "Deliveries of one webhook that wait to start": "flows.triggers.webhook:MAX_WAITING",
    "Seconds between a webhook's timestamp and now": "flows.triggers.signatures:TOLERANCE_SECONDS",
    "Characters of data in an ask step": "llm.brief:MAX_DATA_CHARACTERS",
    "Fields of an ask step": "flows.asking.fields:MAX_FIELDS",
    "Characters of tables read into records": "flows.asking.tables:MAX_CHARACTERS_OF_TABLES",
    "Tokens in the embedded model's asked answer": "agents.material:MOST_TOKENS_OF_AN_ANSWER",
    "Tokens in the embedded model's records": "llm.structured.copying:MOST_TOKENS_OF_RECORDS",
    "Events of one case": "flows.cases.line:MAX_EVENTS",
    "Seconds that a call waits in a case's line": "flows.cases.line:SECONDS_IN_LINE",
    "Characters in a case's message or instruction": "flows.cases.operations:MAX_MESSAGE",
    "Cases in one list": "flows.cases.operations:MAX_LISTED",
    "Characters of a case's variables": "flows.cases.draft:MAX_VARIABLES_CHARACTERS",
    "Levels in a diagram's XML": "flows.diagrams.xml:MAX_DEPTH",
    "Elements in a diagram's XML": "flows.diagrams.xml:MAX_ELEMENTS",
    "Characters in a diagram's expression": "flows.diagrams.expressions:MAX_LENGTH",
    "Levels in a diagram's expression": "flows.diagrams.simple_forms:MAX_NESTING",
    "Activities and other nodes in a BPMN file": "flows.bpmn.model:MAX_NODES",
    "Levels of BPMN subprocesses": "flows.bpmn.support:MAX_NESTING",
    "Elements that a BPMN run passes": "flows.bpmn.running:MAX_VISITS",
    "Open paths of a BPMN run": "flows.bpmn.running:MAX_TOKENS",
    "Instances of a BPMN activity": "flows.bpmn.jobs:MAX_INSTANCES",
    "BPMN tasks at work at once": "flows.bpmn.rounds:MAX_AT_WORK",
    "Plan items in a CMMN case": "flows.cmmn.model:MAX_ITEMS",
    "Levels of CMMN stages": "flows.cmmn.model:MAX_NESTING",
    "CMMN transitions for one event": "flows.cmmn.engine:MAX_TRANSITIONS",
    "Seconds to connect to a database": "data.backends.strict:CONNECT_SECONDS",
    "Documents sampled for a collection's fields": "data.mongo.database:SAMPLED_DOCUMENTS",
    "Fields noted in one MongoDB object": "data.mongo.collection:MOST_FIELDS",
    "Levels of MongoDB fields noted": "data.mongo.collection:DEEPEST_FIELD",
    "Documents in a graph lookup under rules": "data.mongo.native.joins:MOST_DOCUMENTS_IN_A_GRAPH",
    "Bytes in the replies of one web call": "connectors.http.wire:MAX_REPLY_BYTES",
    "Bytes in a web service's error": "connectors.http.wire:MAX_ERROR_BYTES",
    "Seconds to connect to a web service": "connectors.http.wire:CONNECT_SECONDS",
    "Redirects of a web call": "connectors.http.session:MOST_REDIRECTS",
    "Pages of a web call": "connectors.http.paging:MOST_PAGES",
    "Rows from a web call or JSON": "connectors.selection.output:MOST_ROWS",
    "Characters in those rows": "connectors.selection.output:MAX_ROWS_CHARACTERS",
    "Characters quoted from a web service": "connectors.http.failures:MOST_CHARACTERS_QUOTED",
    "Bytes in a `json` action's file": "connectors.json_query:MAX_FILE_BYTES",
    "Levels in a segment's rules": "connectors.audiences.sizes:MAX_LEVELS",
    "Tests in a segment or a journey": "connectors.audiences.sizes:MAX_TESTS",
    "Tests of behaviour among those": "connectors.audiences.sizes:MAX_BEHAVIOUR_TESTS",
    "Values in a segment or a journey": "connectors.audiences.sizes:MAX_VALUES",
    "Years in a rule's window": "connectors.audiences.windows:MOST_YEARS",
    "Characters in a name sought in an audience": "connectors.audiences.catalog:MAX_NAME",
    "Images of one call": "connectors.images.operations:MAX_IMAGES_A_CALL",
    "Bytes in a hosted model's reply": "llm.hosted.recording:MAX_REPLY_BYTES",
    "Images in one MCP result": "server.mcp.images:MOST_IMAGES_SHOWN",
    "Bytes in an image sent whole over MCP": "server.mcp.images:LARGEST_IMAGE_SENT_WHOLE",
    "Characters in a cell": "data.results:MAX_CELL_CHARACTERS",
    "Characters in a result": "data.results:MAX_RESULT_CHARACTERS",
    "Rows that the command line prints": "cli.display:MOST_ROWS_SHOWN",
    "Rows of a result that a model gets": "agents.excerpt:MOST_ROWS",
    "Characters of a result that a model gets": "agents.excerpt:MOST_CHARACTERS",
    "Characters of schema in a prompt": "data.guide.sql_guide:MOST_SCHEMA_CHARACTERS",
    "Rows of a table searched for a value that a request names": (
        "data.guide.stored_mentions:ROWS_SEARCHED"
    ),
    "Values of a field among which a misspelt filter is looked for": (
        "data.guide.field_values:MOST_VALUES"
    ),
    "Values of a field among which a small model looks for a synonym": (
        "agents.judging:MOST_VALUES_SHOWN"
    ),
    "Calls in one decision of an agent": "agents.calling:MOST_CALLS_A_STEP",
    "Failed steps over one message": "agents.loop:MOST_FAILED_STEPS",
    "Levels of agents": "agents.member:MAX_AGENT_DEPTH",
    "Steps in a plan": "agents.reasoning.plan_steps:MAX_PLAN_STEPS",
    "Rows that a step of a plan is repeated for": "agents.reasoning.plan_steps:MAX_REPEATS",
    "Reads of a plan at once": "agents.reasoning.plan_run:READS_AT_ONCE",
    "Tries at an agent's outputs": "agents.outputs.giving:MOST_TRIES_AT_AN_OUTPUT",
    "Series in a chart": "agents.outputs.chart:MAX_SERIES",
    "Characters in a skill": "agents.skill:MAX_SKILL_CHARACTERS",
    "Characters in a variable's columns": "agents.variables:MOST_COLUMN_CHARACTERS",
    "Characters of a message that decide its scenario": "agents.routing.router:LONGEST_MESSAGE",
    "Characters in an answer or a reason": "runs.answers:MAX_ANSWER",
    "Tokens in an embedded model's reply": "llm.embedded.engine:LONGEST_REPLY",
    "Bytes of saved prompt states in the cache": "llm.embedded.prefixes:MOST_BYTES",
    "Characters in a search's text": "search.search:MAX_TEXT_CHARACTERS",
    "Rows from a search of records": "search.search:MAX_ROWS",
    "Characters of a record that are embedded": "search.record_text:MAX_RECORD_CHARACTERS",
    "Characters in a label": "search.finding:MAX_LABEL_CHARACTERS",
    "Namesakes in one choice": "calls.lookup:MOST_EXACT_MATCHES_OFFERED",
    "Bytes in an upload or attachment": "core.files:MAX_ATTACHMENT_BYTES",
    "Attachments of one record": "data.attachments:MOST_ATTACHMENTS",
    "Rows of a table that is attached to a message": "search.documents.attached:MAX_ROWS",
    "Characters in a `prompt` as sent": "prompts.composing:MAX_PROMPT_CHARACTERS",
    "Rows of a joined table in a prompt": "prompts.related:MAX_JOINED_ROWS",
    "Images in a prompt": "prompts.attachments:MAX_IMAGES",
    "Pixels in an image": "files.pictures:MAX_PIXELS",
    "Pixels along an image that a model gets": "files.pictures:LONGEST_SIDE",
    "Rows that a model learns from": "ml.reading:MOST_ROWS",
    "Bytes of those rows in memory": "ml.reading:MOST_BYTES",
    "Rows that a predictor's analysis or evaluation reads": (
        "ml.predictors.studying:MOST_ROWS_STUDIED"
    ),
    "Rows of those that an evaluation's figures rest on": "ml.learning.model:MOST_EVALUATED",
    "Classes of a predictor": "ml.learning.target:MOST_CLASSES",
    "Fields that a detector checks": "ml.anomalies.anomaly:MOST_FIELDS",
    "Groups of a detector": "ml.anomalies.job:MOST_GROUPS",
    "Values of a category that a detector's model keeps": "ml.anomalies.rarity:MOST_VALUES",
    "Rows that a detector's evaluation reads": "ml.anomalies.evaluating:MOST_ROWS_EVALUATED",
    "Rows in a page of a detector's models": "ml.anomalies.anomaly:MOST_MODELS_LISTED",
    "Seconds in a training's budget": "ml.learner:MOST_SECONDS",
    "Failures that a batch lists": "calls.on_records.batch:MOST_FAILURES_LISTED",
    "Bytes in an imported file or a dataset": "files.archives:MAX_FILE_BYTES",
    "Bytes in a workbook or Word file": "files.archives:MAX_UNPACKED_BYTES",
    "Bytes of XML in a Word file": "files.documents.word:MAX_XML_BYTES",
    "Bytes of text in a batch of Parquet rows": "files.tables.parquet:MAX_TEXT_BYTES_AT_ONCE",
    "Columns in a file": "files.tables.grid:MAX_COLUMNS",
    "Cells in a row of a file": "files.tables.grid:MAX_CELLS_IN_A_ROW",
    "Levels in a `select`": "connectors.selection.expression:MAX_LEVELS",
    "Names that column patterns spell out": "data.column_patterns:MAX_PATTERNS",
    "Characters in those names": "data.column_patterns:MAX_CHARACTERS",
    "Characters in a line of a file": "files.tables.text_lines:MAX_LINE_CHARACTERS",
    "Rows in a Parquet file": "files.tables.parquet:MAX_ROWS",
    "Bytes in a PDF or Word document": "files.documents.reader:MAX_DOCUMENT_BYTES",
    "Bytes in any other document": "files.documents.reader:MAX_TEXT_BYTES",
    "Pages in a PDF": "files.documents.pdf:MAX_PAGES",
    "Bytes of memory to read or draw a PDF": "files.documents.apart:MAX_MEMORY_BYTES",
    "Seconds to read or draw a PDF": "files.documents.apart:MAX_SECONDS",
    "Columns in a `SELECT`": "data.sql.syntax:MAX_SELECTED",
    "Documents in a folder": "search.documents.folder:MAX_FILES",
    "Characters in a question to documents": "search.documents.documents:MAX_QUESTION_CHARACTERS",
    "Rows from a search of documents": "search.documents.documents:MAX_ROWS",
    "Characters in a `text`": "search.documents.text:MAX_TEXT_CHARACTERS",
    "Bytes in a request's body": "server.guard:MAX_BODY_BYTES",
    "Bytes in the body of a request to sign in": "server.guard:MAX_OPEN_BODY_BYTES",
    "Runs that a server waits for at once": "server.site:MOST_AT_ONCE",
    "Requests in line to be signed in": "server.guard:MOST_AT_THE_DOOR",
    "Entries in a page": "server.api.parameters:MOST_IN_A_PAGE",
    "Characters in an idempotency key": "runs.request_keys:MAX_KEY_CHARACTERS",
    "Characters in an upload's name": "server.api.files:MAX_NAME_CHARACTERS",
    "Messages in a chat's history": "server.chat.protocol:MAX_MESSAGES",
    "Characters in a conversation's name": "agents.conversations:MAX_NAME",
    "Characters in the comment with a thumb": "runs.feedback:MAX_COMMENT",
    "Rows in a page of a browsed table": "server.api.table_shapes:MOST_TABLE_ROWS",
    "Characters in a browsed table's search": "server.api.table_shapes:MAX_SEARCH_CHARACTERS",
    "Records that a lookup suggests": "search.suggesting:MOST_SUGGESTIONS",
    "Unsaved files in a try": "server.api.trying:MOST_UNSAVED_FILES",
    "Seconds that a try waits for its builder's approval": "calls.approval:SECONDS_A_TRY_WAITS",
    "Lines of a form's field": "forms.form:MAX_LINES",
    "Models of a detector that the console lists": "ml.looking:MOST_MODELS_SHOWN",
    "Seconds spent on finding flagged rows": "ml.anomalies.flagged:SECONDS_TO_CHECK",
    "Flagged rows that the console lists": "ml.anomalies.flagged:MOST_FLAGGED",
    "Rows of a table in a chat message": "server.chat.markdown:MOST_ROWS_IN_A_MESSAGE",
    "Tokens that a user makes over HTTP": "accounts.tokens:MOST_TOKENS",
    "Characters in a token's name": "accounts.tokens:LONGEST_NAME",
    "Characters in a name from an identity provider": "accounts.admission:LONGEST_NAME",
    "Seconds for an identity provider's reply": "accounts.issuers:TIMEOUT_SECONDS",
    "Earlier turns in a case made from a run": "evals.recording.case:MOST_EARLIER_TURNS",
    "Rows of a table in such a case": "evals.recording.case:MOST_ROWS_SPELT_OUT",
    "Changed rows of a turn in such a case": "evals.recording.writes:MOST_CHANGES_SPELT_OUT",
    "Repeats of an eval case": "evals.evaluating:MOST_REPEATS",
    "Seconds for one statement or program that copies a database for an eval": (
        "data.scratch.copying:SECONDS_FOR_A_COPY"
    ),
    "Rows of usage": "llm.usage.report:MOST_ROWS",
    "Waiting runs in one MCP list": "server.mcp.visit:MOST_WAITING_LISTED",
    "MCP sessions of a user": "server.mcp.sessions:MAX_SESSIONS",
    "Seconds that an MCP session may be idle": "server.mcp.sessions:IDLE_SESSION_SECONDS",
    "Conditions in a generated list's `where`": "records.generated.reads:MAX_CONDITIONS",
    "Characters in an external tool's result": "connectors.mcp.results:MAX_RESULT_CHARACTERS",
    "Parts of an external tool's result that are no text": (
        "connectors.mcp.results:MOST_OTHER_CONTENT"
    ),
    "Bytes in an MCP server's reply over HTTP": "connectors.mcp.transports:MAX_REPLY_BYTES",
    "Characters in an external tool's description": (
        "connectors.mcp.schemas:MOST_DESCRIPTION_CHARACTERS"
    ),
}


def test_the_reference_is_current():
    assert text_of(make_reference.PAGE) == make_reference.reference(), "Run: make reference"


def test_every_kind_and_setting_says_what_it_is_for():
    models = [*make_reference.built_in_kinds().values(), *make_reference.nested_models()]
    assert [model for model in models if not model.__doc__] == []
    fields = [(m, key, f) for m in models for key, f in make_reference.fields_of(m).items()]
    assert [(model, key) for model, key, field in fields if not field.description] == []


def test_every_command_and_flag_says_what_it_is_for():
    commands = make_reference.commands()
    assert [typed for typed, command in commands.items() if not command.help] == []
    flags = [(typed, flag) for typed, command in commands.items() for flag in command.params]
    assert [(typed, flag.name) for typed, flag in flags if not flag.help] == []


def test_the_variables_are_those_of_the_source():
    listed = {name for name in names_under("Environment variables") if "DESKHAND_" in name}
    assert listed == set(re.findall(r"\bDESKHAND_[A-Z_]+", SOURCE))


def test_the_error_codes_are_those_of_the_source():
    raised = set(re.findall(r'(?:\bcode ?= ?|^CONFLICT = )"(\w+)"', SOURCE, re.MULTILINE))
    assert names_under("Error codes") == raised


def test_the_limits_are_those_of_the_source():
    stated = {what.partition(",")[0]: figure for what, figure, _ in table_under("Limits")}
    assert stated == {what: f"{resolve_name(f'deskhand.{at}'):,}" for what, at in LIMITS.items()}


def test_every_public_method_is_in_a_guide():
    for owner, page in ((Deskhand, "running"), (Handle, "actions"), (Transaction, "actions")):
        named = re.findall(r"[`.](\w+)[`(]", prose_of(ROOT / "docs" / f"{page}.md"))
        assert {name for name in vars(owner) if not name.startswith("_")} <= set(named)


def test_the_guides_name_parameters_as_python_does():
    guides = {"running": (Deskhand, testing), "actions": (Handle, Transaction)}
    for page, owners in guides.items():
        shown = re.findall(r"(?m)^\| `(\w+)\((.+?)\)`", text_of(ROOT / "docs" / f"{page}.md"))
        assert shown
        for name, parameters in shown:
            real = [signature(getattr(e, name)).parameters for e in owners if hasattr(e, name)]
            named = set(re.findall(r"(?:^|, )\**(\w+)", parameters))
            assert any(named <= each.keys() for each in real), (page, name)


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    def anchors(page):
        headings = re.findall(r"^#+ (.+)", prose_of(page), re.MULTILINE)
        return ["", *(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)]

    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / (file or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, file, anchor))
    assert broken == []
    assert [page for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(README)] == []
