"""Each kind of action reaches the right control of a real page, once."""

import pytest

from projects import rules
from scenes import errs, fails, passes, scene_tests

SAY = "<p id=out></p><script>say = (text) => { out.textContent += ` ${text}` }</script>"
ROWS = f"""<table>
<tr><td>Invoice 70<td><a href="#" onclick="say('seventy')">Edit</a>
<tr><td>Invoice 7<td><a href="#" onclick="say('seven')">Edit</a>
<tr><td>Invoice 8<td>Locked</table>{SAY}"""
MODAL = f"""<button onclick="say('page')">Delete</button><button onclick="say('help')">Help</button>
<dialog id=d><button onclick="say('dialog');d.close()">Delete</button>
<button onclick="say('kept');d.close()">Cancel</button></dialog>{SAY}
<script>d.showModal()</script>"""
FIELDS = """<table><tr><td>First name</td><td><input id=a></td></tr>
<tr><td>Last name</td><td><input id=b></td></tr></table>
<div style="display:grid;grid-template-columns:200px 200px">
<span>City</span><span>Zip</span><input id=c><input id=d value=123></div>
<button onclick="say([a,b,c,d].map(f => f.value || 'none').join('/'))">Show</button>"""
CONFIRM = f"<button onclick=\"say(confirm('Sure?') ? 'yes' : 'no')\">Go</button>{SAY}"
BANNER = """<div id=b style="position:fixed;inset:0;background:#0008">
<button onclick="b.remove()">Accept cookies</button></div>"""
DANGER = f"""<form onsubmit="say('gone');return false"><label>Why <input></label>
<button><span>Delete account</span></button></form>{SAY}"""
SLIDING = """<button onclick="m.hidden = false; m.offsetTop; m.style.opacity = 1">Open</button>
<div id=m hidden tabindex=-1 ontransitionend="this.focus()" style="opacity:.5;transition:1s">
<label>Reason <input oninput="for (t = Date.now(); Date.now() - t < 30;);"></label></div>"""
CODE = '<input aria-label=Code maxlength=1 oninput="this.nextElementSibling.focus()">'
CODE += '<input maxlength=1 oninput="this.nextElementSibling.focus()">' * 3 + "<button>Go</button>"
REASON = "because it is old and nobody needs it any more"

SCENES = {
    "typing waits for a dialog to arrive": passes(
        SLIDING, f'Click "Open"\nType "{REASON}" into Reason => The Reason field is "{REASON}"'
    ),
    "typing that loses the focus is an error": errs(
        '<input aria-label=Name oninput="b.focus()"><button id=b>Go</button>',
        'Type "Ada" into Name',
        'lost the focus while the text was typed, and holds "A"',
    ),
    "the boxes of a code may pass the focus on": passes(CODE, 'Type "1234" into Code'),
    "a choice that is taken back fails": fails(
        '<label>Country <select onchange="this.selectedIndex = 0">'
        "<option>Chile<option>Peru</select></label>",
        'Select "Peru" from Country',
        "did not stay selected",
    ),
    "an icon's ligature is no part of a caption": passes(
        "<button onclick=\"say('copy')\"><i class=material-icons>save</i> Save as</button>"
        f"<button onclick=\"say('bin')\"><i class=material-icons>delete</i></button>{SAY}",
        '"save Save as" is not shown\n"delete" is not shown\nClick "Save as"\n'
        'Click the delete icon => "copy bin" is displayed',
    ),
    "an icon is known by its class": passes(
        "<style>i, button { display: inline-block; width: 20px; height: 20px }</style>"
        "<i class='fa fa-trash' onclick=\"say('a')\"></i>"
        "<button class=btn onclick=\"say('b')\"><i class='bi bi-pencil-fill'></i></button>"
        f"<button class=destroy onclick=\"say('c')\"></button>{SAY}",
        'Click the trash icon\nClick the pencil icon\nClick the destroy button => "a b c" is shown',
    ),
    "each gesture arrives": passes(
        "<button onclick=\"say('one')\">A</button><button ondblclick=\"say('two')\">B</button>"
        "<button oncontextmenu=\"say('menu')\">C</button>"
        "<span onmouseenter=\"say('over')\">D</span>"
        '<button onpointerdown="t=Date.now()" '
        "onpointerup=\"Date.now()-t>500&&say('long')\">E</button>" + SAY,
        'Click "A"\nDouble-click "B"\nRight-click "C"\nHover over "D"\n'
        'Long-press "E" => "one two menu over long" is displayed',
    ),
    "an exact name beats a partial one": passes(
        f"<button onclick=\"say('copy')\">Save as</button>"
        f"<a href=# onclick=\"say('it')\">Save</a>{SAY}",
        'Click the "Save" button => "it" is displayed',
    ),
    "a name's opposite is not pressed": fails("<button>Don't save</button>", 'Click "Save"'),
    "a row picks its own control": passes(
        ROWS,
        'Click "Edit" in the "Invoice 7" row\nClick "Edit" next to "Invoice 70"\n'
        'Click the second "Edit" link => "seven seventy seven" is displayed',
    ),
    "another row's control is not borrowed": fails(ROWS, 'Click "Edit" next to "Invoice 8"'),
    "two controls that fit are an error naming both": errs(
        ROWS,
        'Click "Edit"',
        'link in the "Invoice 70" row and the "Edit" link in the "Invoice 7" row',
    ),
    "a header and a section narrow the choice": passes(
        "<header><button onclick=\"say('top')\">Help</button></header>"
        "<fieldset><legend>Billing</legend><button onclick=\"say('bill')\">Help</button></fieldset>"
        + SAY,
        'In the header, click "Help"\n'
        'Click "Help" in the Billing section => "top bill" is displayed',
    ),
    "a quoted name that never appears fails": fails(
        "<button>Sign in</button>", 'Click "Sign up"', 'The nearest name is "Sign in"'
    ),
    "bare words that name nothing need a model": errs(
        "<button>Add product</button>", "Click the product", "needs a model"
    ),
    "a disabled control fails": fails(
        "<button disabled>Pay</button>", 'Click "Pay"', "is disabled"
    ),
    "a control that is enabled late is waited for": passes(
        f"<button id=b disabled onclick=\"say('paid')\">Pay</button>{SAY}"
        "<script>setTimeout(() => b.disabled = false, 900)</script>",
        'Click "Pay" => "paid" is displayed',
    ),
    "a dialog's control is meant": passes(MODAL, 'Click "Delete" => "dialog" is displayed'),
    "nothing behind a modal dialog is clicked": fails(MODAL, 'Click "Help"', "behind a dialog"),
    "a page's own dialog can be dismissed": passes(
        MODAL, 'Dismiss the dialog => "kept" is displayed\nThe dialog is closed'
    ),
    "a backdrop without dialog markup also covers": passes(
        "<button>Delete</button><div style='position:fixed;inset:0;background:#0008'>"
        f"<button style='margin:200px' onclick=\"say('front')\">Delete</button></div>{SAY}",
        'Click "Delete" => "front" is displayed',
    ),
    "a covered field is not typed into": fails(
        f"<label>Name <input></label><br><br>{BANNER}", 'Type "Ada" into Name', "is covered by"
    ),
    "what is in the way is dismissed": passes(
        f"<br><br><button onclick=\"say('in')\">Enter shop</button>{SAY}{BANNER}",
        'Click "Enter shop" => "in" is displayed',
        dismiss=["Accept cookies"],
    ),
    "dismissing does not make an absence true": fails(
        BANNER, '"Accept cookies" is not displayed', dismiss=["Accept cookies"]
    ),
    "a field with no label takes the text beside or above it": passes(
        FIELDS + SAY,
        'Type "Ada" into the First name field\nEnter "King" as Last name\nSet City to "Lima"\n'
        'Leave Zip blank\nClick "Show" => "Ada/King/Lima/none" is displayed',
    ),
    "typing replaces, with real keys and any script": passes(
        f'<input aria-label=Name value=old onkeyup="out.textContent=`[${{this.value}}]`">{SAY}'
        "<label>Day <input type=date></label><label>Size <input type=number value=3></label>",
        'Fill in Name with "Zoë 李"\nType "!" => "[Zoë 李!]" is displayed\n'
        'Set Day to "2026-01-31" => The Day is "2026-01-31"\nSet Size to 12 => The Size is 12',
    ),
    "a read-only field fails": fails(
        "<label>Code <input readonly></label>", 'Type "1" into Code', "is read-only"
    ),
    "options are chosen in every kind of list": passes(
        '<label>Country <select onchange="say(this.value)">'
        "<option>Chile<option>Peru</select></label>"
        '<select onchange="say(this.value)"><option>Name<option>Price (low to high)</select>'
        "<fieldset><legend>Speed</legend>"
        "<label><input type=radio name=s onchange=\"say('fast')\">Express</label></fieldset>"
        '<div role=combobox aria-label=Colour tabindex=0 onclick="l.hidden=false">Pick</div>'
        f"<ul id=l role=listbox hidden><li role=option onclick=\"say('teal')\">Teal</ul>{SAY}",
        'Select "Peru" from the Country dropdown\nSelect "Price (low to high)"\n'
        'Select "Express" from Speed\nSelect "Teal" from the Colour dropdown\n'
        '"Peru Price (low to high) fast teal" is displayed',
    ),
    "a missing option fails": fails(
        "<label>Country <select><option>Chile</select></label><select><option>Peru</select>",
        'Select "Peru" from Country',
    ),
    "ticking is an end state, for styled checkboxes too": passes(
        "<input id=a type=checkbox checked onchange=\"say('a')\"><label for=a>Terms</label>"
        "<input id=b type=checkbox hidden onchange=\"say('b')\"><label for=b>News</label>"
        f"<p><input type=checkbox checked onchange=\"say('c')\"> Offers</p>{SAY}",
        'Tick "Terms"\nTick the "News" checkbox\nUntick "Offers" => "b c" is displayed\n'
        '"a" is not displayed\nNews is checked',
    ),
    "a checkbox that does not react fails": fails(
        "<label><input type=checkbox onclick='return false'>Terms</label>",
        'Tick "Terms"',
        "still unchecked",
    ),
    "keys are pressed": passes(
        f"{SAY}<script>"
        "onkeydown = (e) => e.ctrlKey && e.key == 's' && (say('kept'), false)</script>",
        'Press Ctrl+S => "kept" is displayed',
    ),
    "files are uploaded, to hidden inputs too": passes(
        '<label>Photo <input type=file onchange="say(this.files[0].name)"></label>'
        '<input id=f type=file hidden onchange="say(this.files[0].size)">'
        f'<button onclick="f.click()">Attach</button>{SAY}',
        'Upload "_data/a.png" to Photo\nUpload "_data/a.png" to "Attach" => "a.png 4" is displayed',
    ),
    "a hidden file is not uploaded": errs(
        "<label>Photo <input type=file></label>",
        'Upload "../.private" to Photo',
        "was not uploaded",
    ),
    "a download is noticed": passes(
        '<a href="/x" download="report.csv">Export</a>',
        'Click "Export" => "report.csv" is downloaded',
    ),
    "another download does not count": fails(
        '<a href="/x" download="other.csv">Export</a>',
        'Click "Export" => "report.csv" is downloaded',
    ),
    "dragging drops": passes(
        "<div draggable=true>Card</div><br>"
        f'<div ondragover="return false" ondrop="say(\'dropped\')">Done</div>{SAY}',
        'Drag "Card" to "Done" => "dropped" is displayed',
    ),
    "scrolling and swiping move the page": passes(
        f"{SAY}<p id=f style='margin-top:4000px'>Footer</p><script>"
        "new IntersectionObserver((e) => e[0].isIntersecting && say('end')).observe(f);"
        "onpointerdown = (e) => x = e.x; onpointerup = (e) => e.x < x && say('left')</script>",
        'Scroll to "Footer" => "end" is displayed\nScroll to the top\nWait 0.2 seconds\n'
        'Scroll to the bottom => "end end" is displayed\nSwipe left => "left" is displayed',
    ),
    "the browser's dialogs are read and answered": passes(
        CONFIRM,
        'Click "Go" => "Sure?" is displayed\nDismiss the dialog\nClick "Go"\nAccept the dialog\n'
        'Click "Go"\nClick "OK" in the dialog => "no yes yes" is displayed',
    ),
    "a prompt takes text": passes(
        f"<button onclick=\"say(prompt('Name?'))\">Go</button>{SAY}",
        'Click "Go"\nType "Ada"\nAccept the dialog => "Ada" is displayed',
    ),
    "an unexpected dialog does not hang the run": fails(
        CONFIRM, 'Click "Go"\nClick "Go"', 'behind a dialog that says "Sure?"'
    ),
    "an open dialog proves no absence": errs(CONFIRM, 'Click "Go" => "Go" is not displayed'),
    "a new tab comes to the front": passes(
        '<title>Shop</title><a href="/help" target=_blank>Help</a>',
        'Click "Help" => "How to" is displayed\nSwitch to the "Shop" tab => The title is "Shop"\n'
        'Switch to the "Help" tab => "How to" is displayed\nClose the tab => The title is "Shop"',
    ),
    "controls in frames and shadow DOM are used": passes(
        '<div style="height:900px"></div><iframe src="OTHER/framed"></iframe><div id=h></div>'
        f'{SAY}<script>h.attachShadow({{mode:"open"}}).innerHTML = '
        "`<button onclick=\"say('shaded')\">Deep</button>`</script>",
        'Type "Ada" into Holder and press Enter => "Hello Ada" is displayed\n'
        'Click "Deep" => "shaded" is displayed',
    ),
    "history is walked": passes(
        '<title>Shop</title><a href="/help">Help</a>',
        'Click "Help"\nGo back => The title is "Shop"\nGo forward => The URL is /help\n'
        'Reload the page => The title is "Help"\nOpen the app => The title is "Shop"',
    ),
    "a never control is not clicked": errs(
        DANGER, 'Click "Delete account"', "Nothing was pressed", never=["delete account"]
    ),
    "a never control is not pressed by Enter in its form": errs(
        DANGER, 'Type "x" into Why and press Enter', "Nothing was pressed", never=["Delete account"]
    ),
    "a never control is not pressed by Space": errs(
        DANGER, "Click the Why field\nPress Tab\nPress Space", "never", never=["Delete account"]
    ),
    "an optional step that can't be done is skipped": passes(
        "<p>Hi</p>", '(optional) Click "Close"\n"Hi" is displayed', timeout=1
    ),
    "an optional step that was done must still be right": fails(
        "<button>Close</button>", 'Optional: Click "Close" => "Closed" is displayed'
    ),
    "a browser opens no apps": errs("", "Open the Calculator app", "runs in a browser"),
}

PAGES = {
    "/help": "<title>Help</title><p>How to</p>",
    "/framed": "<form onsubmit=\"say('Hello ' + n.value);return false\">"
    f"<label>Holder <input id=n></label></form>{SAY}",
}

played, test_scene = scene_tests(SCENES, PAGES, {"_data/a.png": b"four", "/.private": "key"})


@pytest.mark.browser
def test_typing_that_did_not_all_reach_a_field_gets_a_note(project, app):
    app.pages["/"] = "<label>Zip <input maxlength=3></label>"
    steps = 'Type "Ada"\nType "12345" into Zip\nType "12" into Zip'

    item = project.write({"a.txt": rules(url=app.url) + steps}).run()["a.txt"]

    assert item["outcome"] == "passed"
    assert [step["notes"] for step in item["steps"]] == [
        ["No field had the focus, so the keys went to the page."],
        ['After the typing, the "Zip" field holds "123".'],
        [],
    ]
