"""When a check may pass, against real requests and timers."""

from scenes import errs, fails, passes, scene_tests


def button(script, rest=""):
    return f'<button onclick="{script}">Save</button><p id=out></p>{rest}'


def after(milliseconds, script):
    return f"fetch('/api?ms={milliseconds}').then(r => r.text()).then(() => {{ {script} }})"


def flash(text, milliseconds):
    return f"out.textContent = '{text}'; setTimeout(() => out.textContent = '', {milliseconds})"


def swap_for(markup):
    back = "setTimeout(() => l.innerHTML = 'Milk', 900)"
    return button(f"l.innerHTML = '{markup}'; {back}", "<div id=l>Milk</div>")


ARRIVE = "history.pushState(0, '', '/dashboard'); "
ROW = "fetch('/row/' + n + '?ms=' + (n < 6 ? 200 : 900))"
SPINNERS = {
    "text": "Loading…",
    "region": "<p aria-busy=true>Wait</p>",
    "bar": "<progress></progress>",
    "wheel": "<div class=spinner style=height:20px></div>",
}
POLLING = "<script>setInterval(() => fetch('/poll?ms=250&t=' + Date.now()), 100)</script>"

SCENES = {
    "a slow result is waited for": passes(
        button(after(1500, "out.textContent = 'Saved'")), 'Click "Save" => "Saved" is displayed'
    ),
    "a toast is caught": passes(
        button(after(200, flash("Saved", 350))), 'Click "Save" => "Saved" is displayed'
    ),
    "a toast is caught by the next step": passes(
        f'<input aria-label=Name onchange="{flash("Saved", 350)}; {after(1200, "")}"><p id=out>',
        'Type "x" into Name and press Tab\nVerify "Saved" is displayed',
    ),
    "a toast that has gone is not remembered past a wait": fails(
        button(flash("Saved", 300)), 'Click "Save"\nWait 1 second\n"Saved" is displayed'
    ),
    "an error that comes with a slow response is not missed": fails(
        button(after(900, "out.textContent = 'Error'")), 'Click "Save" => "Error" is not displayed'
    ),
    "an error at the end of two requests is not missed": fails(
        button(after(400, after(450, "out.textContent = 'Error'"))),
        'Click "Save"\n"Error" is not displayed',
        timeout=3,
    ),
    "an error that goes away again was shown": fails(
        button(after(200, flash("Error", 800))),
        'Click "Save" => "Error" is not displayed',
        timeout=4,
    ),
    "an error on a slow next page is not missed": fails(
        '<a href="/next?ms=2500&say=Error">Save</a>',
        'Click "Save" => "Error" is not displayed',
        timeout=4,
    ),
    "an error after Enter on a slow form is not missed": fails(
        '<form method=post action="/next?ms=900&say=Error"><input aria-label=Name></form>',
        'Type "x" into Name and press Enter => "Error" is not displayed',
        timeout=3,
    ),
    "a row that comes back was not deleted": fails(
        button("d.hidden = true; " + after(700, "d.hidden = false"), "<p id=d>Draft</p>"),
        'Click "Save" => "Draft" is no longer shown',
        timeout=2,
    ),
    "what was already true must outlast the request": fails(
        button(after(800, "t.textContent = 6"), "<p>Total: <b id=t>5</b></p>"),
        'Click "Save" => The Total shows 5',
        timeout=2,
    ),
    "what was already true must outlast the quiet window": fails(
        button("setTimeout(() => t.textContent = 6, 200)", "<p>Total: <b id=t>5</b></p>"),
        'Click "Save" => The Total shows 5',
    ),
    "a spinner may come and go": passes(
        button("out.textContent = 'Loading'; " + after(700, "out.textContent = ''")),
        'Click "Save" => "Loading" is not displayed',
    ),
    "waiting until something has gone lets it stay a while": passes(
        button(flash("Working", 900)), 'Click "Save"\nWait until "Working" is not shown'
    ),
    "what was seen may then go": passes(
        button(flash("Saved", 900)), 'Click "Save" => "Saved" is shown\n"Saved" disappears'
    ),
    "not settled by the deadline is an error": errs(
        button(after(6000, "")), 'Click "Save" => "Error" is not displayed', "still waiting"
    ),
    "background polling is ignored": passes(
        button("", POLLING), 'Click "Save" => "Error" is not displayed'
    ),
    "polling does not hide the action's own request": fails(
        button(after(900, "out.textContent = 'Error'"), POLLING),
        'Click "Save" => "Error" is not displayed',
        timeout=3,
    ),
    "polling with a counter in the path is ignored": passes(
        button("", "<script>n = 0; setInterval(() => fetch(`/p/${n++}?ms=50`), 250)</script>"),
        'Click "Save" => "Error" is not displayed',
    ),
    "numbered requests one after another are not polling": fails(
        button(f"(async () => {{ for (n = 1; n < 7; n++) await {ROW}; out.append('Error') }})()"),
        'Click "Save" => "Error" is not displayed',
        timeout=4,
    ),
    "numbered requests side by side are not polling": fails(
        button(
            after(200, f"Promise.all([1, 2, 3, 6].map(n => {ROW})).then(() => out.append('Error'))")
        ),
        'Click "Save" => "Error" is not displayed',
        timeout=3,
    ),
    "a page that the app leaves again was not reached": fails(
        button(ARRIVE + after(400, "history.replaceState(0, '', '/login')")),
        'Click "Save" => The user is redirected to /dashboard',
    ),
    "a page that is still loading its data at the deadline was reached": passes(
        button(ARRIVE + after(4000, "")),
        'Click "Save" => The user is redirected to /dashboard',
        timeout=1.5,
    ),
    **{
        f"a row that comes back after a waiting {name} was not deleted": fails(
            swap_for(markup), 'Click "Save" => "Milk" is no longer shown', timeout=2
        )
        for name, markup in SPINNERS.items()
    },
    "a spinner that was there before is not waited for": passes(
        button("", "<progress></progress>"), 'Click "Save" => "Error" is not displayed', timeout=1.5
    ),
    "a long poll is ignored": passes(
        button("", "<script>(async () => { for (;;) await fetch('/wait?ms=9000') })()</script>"),
        'Click "Save" => "Error" is not displayed',
        timeout=2,
    ),
    "a request that once outlasted its wait is waited for the next time": passes(
        "<button onclick=\"fetch('/api?ms=9000')\">Slow</button>"
        + button(after(800, "localStorage.saved = 'Kept'").replace("?", "?next&"))
        + "<script>out.textContent = localStorage.saved || ''</script>",
        'Click "Slow"\nClick "Save"\nReload the page => "Kept" is displayed',
        timeout=3,
    ),
    "the next action does not cut a request short": passes(
        button(after(800, "localStorage.saved = 'Kept'"))
        + "<script>out.textContent = localStorage.saved || ''</script>",
        'Click "Save"\nReload the page => "Kept" is displayed',
    ),
    "a control that is offered during a request is pressed during it": passes(
        button(
            "c.hidden = false; " + after(3000, "c.hidden = true"),
            "<button id=c hidden onclick=\"out.textContent = 'Stopped'\">Cancel</button>",
        ),
        'Click "Save"\nClick "Cancel" => "Stopped" is displayed',
    ),
    "a click that changes nothing is not repeated": fails(
        button("if (window.again) out.textContent = 'Saved'; again = true"),
        'Click "Save" => "Saved" is displayed',
    ),
    "a click whose delivery is unknown is an error": errs(
        button("for (;;);"), 'Click "Save"', "was not repeated", load_timeout=4
    ),
    "a page that redraws all the time is still used": passes(
        "<div id=d></div><p id=out></p><script>setInterval(() => d.innerHTML = "
        "`<button onmousedown=\"out.textContent = 'Saved'\">Save</button>`, 400)</script>",
        'Click "Save" => "Saved" is displayed',
    ),
}

played, test_scene = scene_tests(SCENES)
