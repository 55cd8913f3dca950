"""Which addresses are opened: `allow`, `rewrite_urls`, and apps that are not there."""

import pytest

from projects import rules
from taskwalk.running.addresses import site_guard, whole_address
from webapp import WebApp


@pytest.mark.parametrize(
    ("written", "whole"),
    [
        ("/cart", "https://shop.test/cart"),
        ("cart.html", "https://shop.test/en/cart.html"),
        ("localhost:8000/x", "http://localhost:8000/x"),
        ("help.test/a", "https://help.test/a"),
        ("https://shop.example/cart", "https://shop.test/cart"),
        ("shop.example", "https://shop.test"),
        ("https://shop.example.org/", "https://shop.example.org/"),
    ],
)
def test_addresses_are_completed_and_rewritten(written, whole):
    rewrites = {"https://shop.example": "https://shop.test"}

    assert whole_address(written, "https://shop.test/en/", rewrites) == whole


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("https://www.shop.test/x", True),
        ("https://shop.test:8443/", True),
        ("http://127.0.0.1:5000/a", True),
        ("http://127.0.0.1:5001/a", False),
        ("https://myshop.test/", False),
        ("https://shop.test.other.test/", False),
        ("https://shop.test@other.test/", False),
        ("https://other.test\\@shop.test/", False),
        ("https://other.test/?next=a.shop.test", False),
        ("file:///notes.txt", False),
    ],
)
def test_a_site_is_allowed_by_its_host_alone(address, allowed):
    assert site_guard(["*.shop.test"], "http://127.0.0.1:5000/")(address) is allowed


@pytest.mark.browser
def test_allow_binds_steps_links_new_tabs_and_redirects(project, app):
    other = app.other_origin
    app.pages["/"] = (
        f'<a href="{other}/mark/link">Link</a> <a target=_blank href="{other}/mark/tab">Tab</a> '
        f'<a href="/go?to={other}/landed">Detour</a>'
    )
    files = {
        name + ".txt": f'Click "{name}"\n"Fine" is shown' for name in ("Link", "Tab", "Detour")
    }
    files |= {"open.txt": f"Open {other}/mark/open", "rules.md": rules(url=app.url, allow=[])}

    run = project.write(files).run()

    assert set(run.outcomes.values()) == {"error"}
    assert all("allowed sites" in item["reason"] for item in run.results["items"])
    assert app.marks == []


@pytest.mark.browser
def test_old_addresses_are_rewritten_in_steps_and_in_checks(project, app):
    old = app.other_origin + "/old"
    step = f"Open {old}/mark/a\nExpected: The URL is {old}/mark/a"

    run = project.write({"rules.md": rules(rewrite_urls={old: app.url}), "a.txt": step}).run()

    assert (run.status, app.marks) == (0, ["a"])


@pytest.mark.browser
def test_an_unreachable_app_is_an_error_not_a_failure(project, app):
    gone = WebApp()
    gone.close()
    app.pages["/"] = (
        f"<a href='{gone.url}'>Link</a><button onclick=\"fetch('{gone.url}')\">Api</button>"
    )
    files = {
        "rules.md": rules(url=app.url, timeout=1),
        "at_start.txt": rules(url=gone.url) + '"Hi" is not displayed',
        "by_step.txt": f"Open {gone.url}",
        "by_link.txt": 'Click "Link"\nExpected: "Hi" is not displayed',
        "by_request.txt": 'Click "Api"\nExpected: "Hi" is displayed',
        "by_gateway.txt": "Go to /x?status=502",
    }

    run = project.write(files).run()

    assert set(run.outcomes.values()) == {"error"}
    assert "could not be reached: nothing is listening" in run["at_start.txt"]["reason"]
    assert run.status == 3


@pytest.mark.browser
def test_nothing_passes_on_a_blank_screen(project):
    run = project.write({"a.txt": '"Error" is not displayed'}).run("--timeout", "1")

    assert run.outcomes == {"a.txt": "error"}
    assert 'Set "url"' in run["a.txt"]["reason"]
