from django.test import Client, RequestFactory
from django.views.defaults import server_error


def test_a_refusal_names_the_role_that_is_needed(moderator, community, as_user):
    response = as_user(moderator).post(f"/communities/{community.pk}/")
    assert response.status_code == 403
    assert "needs the admin role" in response.text


def test_a_missing_page_offers_the_way_back_even_when_signed_out(db, client):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "Go to the queue" in response.text


def test_a_form_without_its_token_changes_nothing_and_says_to_reload(db):
    response = Client(enforce_csrf_checks=True).post("/login/", {"username": "mo", "password": "x"})
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_the_fault_page_needs_no_database_or_session():
    assert "Something went wrong" in server_error(RequestFactory().get("/")).text
