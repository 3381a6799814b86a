import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from moderation.actions.decisions import decide
from moderation.actions.tokens import create_token
from moderation.models import Role
from tests.factories import make_user

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def test_the_schema_is_valid_and_needs_no_token(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "post" in client.get("/api/v1/schema/").json()["paths"]["/api/v1/threads/"]


@pytest.mark.parametrize("mode", schemathesis.GenerationMode)
def test_generated_requests_get_documented_replies(transactional_db, pics, thread, flagged, mode):
    decision = decide(make_user(community=pics), [flagged], "escalate").made[0]
    keys = {"threads": thread.pk, "comments": flagged.pk, "decisions": decision.pk}
    headers = {"Authorization": f"Bearer {create_token(None, 'site', Role.ADMIN, [])}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())

    @settings(max_examples=6, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(data=st.data())
    def exercise(operation, data):
        case = data.draw(operation.as_strategy(generation_mode=mode))
        if case.path_parameters:
            case.path_parameters["key"] = keys[operation.path.split("/")[3]]
        case.call_and_validate(headers=headers, checks=CHECKS)

    for result in schema.get_all_operations():
        exercise(result.ok())
