"""Only what a person could see counts, and text is compared on whole words and numbers."""

from scenes import errs, fails, passes, scene_tests

HIDDEN = """
<p style="display:none">One</p> <p style="visibility:hidden">Two</p>
<p>Said <span style="opacity:0">Three</span></p>
<p style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">Four</p>
<p style="position:absolute;left:-9999px">Five</p>
<div style="height:0;overflow:hidden"><p>Six</p></div>
<details><summary>More</summary>Seven</details>
<p style="font-size:0">Eight</p> <p style="color:transparent">Nine</p>
<button aria-label="Ten">x</button>
<div style="position:fixed;top:0;right:0;width:200px;transform:translateX(100%)">Eleven</div>
<select><option>First</option><option>Twelve</option></select>
<p style="text-indent:-9999px">Thirteen</p> <p hidden>Fourteen</p> <template>Fifteen</template>
<iframe style="display:none" srcdoc="Sixteen"></iframe>
"""
WORDS = "One Two Three Four Five Six Seven Eight Nine Ten"
WORDS += " Eleven Twelve Thirteen Fourteen Fifteen Sixteen"
VIRTUAL = (
    '<div style="height:200px;overflow:auto"><div style="height:30000px">'
    + "".join(f"<div>Person {n}</div>" for n in range(12))
    + "</div></div>"
)
ECHO = "<label>Name <input></label>"

SCENES = {
    "hidden text is not shown": passes(
        HIDDEN, "\n".join(f'"{word}" is not displayed' for word in WORDS.split())
    ),
    "transparent text fails a check": fails(HIDDEN, '"Three" is displayed'),
    "text that needs scrolling is shown": passes(
        '<div style="height:80px;overflow:auto"><p style="margin-top:150px">Deep</p></div>'
        '<p style="margin-top:3000px">Far</p><p aria-hidden="true">Unspoken</p>',
        '"Deep" is displayed\n"Far" is displayed\n"Unspoken" is displayed',
    ),
    "text in shadow DOM and frames of any origin is shown": passes(
        '<div id=h><b>Slotted</b></div><iframe src="OTHER/x?say=Framed"></iframe>'
        '<script>h.attachShadow({mode:"open"}).innerHTML="<p>Shaded</p><slot></slot>"</script>',
        'The page shows "Shaded", "Slotted" and "Framed"',
    ),
    "case, space and curly quotes make no difference": passes(
        "<p>It’s   <b>ALL</b>\n done</p>", """Verify "it's all done" is displayed"""
    ),
    "a word within a word is not shown": fails(
        "<p>Input is in<b>valid</b></p>", '"valid" is shown'
    ),
    "a number within a number is not shown": fails(
        "<p>1<span>5</span>, 5.5, -5, -$5, 2,5, 0.5</p>", '"5" is displayed'
    ),
    "a margin parts two words": passes(
        '<span style="margin-right:8px">Total</span><span>5</span>', "The Total shows 5"
    ),
    "typed text is not displayed": fails(ECHO, 'Type "Ada" into Name\n"Ada" is displayed'),
    "typed text that the server puts back is not displayed": fails(
        '<form action="/again"><label>Name <input name=n></label></form>',
        'Type "Ada" into Name and press Enter\n"Try again" is displayed\n"Ada" is displayed',
    ),
    "text typed into an editor is not displayed": fails(
        '<div contenteditable aria-label="Body">x</div>',
        'Type "Ada" into Body => The Body field contains "Ada"\n"Ada" is displayed',
    ),
    "a value that the app filled in is displayed": passes(
        '<input readonly value="42"><input placeholder="Search here">',
        '"42" is displayed\n"Search here" is displayed',
    ),
    "a keypad does not prove a result": errs(
        "<output>0</output><button>5</button>", '"5" is displayed', "caption of a button"
    ),
    "absence from a virtual list is not proved": errs(
        VIRTUAL, '"Person 3" is displayed\n"Person 500" is not displayed', "can't be proved"
    ),
    "absence from a table with more rows than it draws is not proved": errs(
        '<table aria-rowcount="90"><tr><td>Ada</td></tr></table>', '"Bob" is not displayed'
    ),
    "a crashed page proves no absence": errs(
        "<button onclick='document.body.replaceChildren()'>Delete</button><p>Draft</p>",
        'Click "Delete" => "Draft" is no longer shown',
        "blank",
    ),
    "a server's error page proves no absence": errs(
        "<a href='/x?status=500'>Delete</a><p>Draft</p>",
        'Click "Delete" => "Draft" is no longer shown',
        "500",
    ),
    "a bare description is never proved absent": errs(
        "<p>Something broke</p>", "No error is shown", "needs a model"
    ),
    "a link to a page is not the page": fails(
        '<title>Home</title><a href="/products">Products</a><h1>Welcome</h1><h2>Products</h2>',
        "The Products page is displayed",
    ),
    "a link to the dashboard is not the dashboard": errs(
        '<a href="/x">Dashboard</a>', "Dashboard is displayed", "needs a model"
    ),
    "a page is known by heading, title or address": passes(
        "<title>Orders | Shop</title><h1>Your cart</h1>",
        "The Cart page is displayed\nThe Orders page is displayed\n"
        "Go to /order-history => The user is redirected to the Order history page",
    ),
    "an error page at the right address is not the page": fails(
        "", "Go to /products?status=404 => The Products page is displayed", "404"
    ),
    "an address in the query is not the address": fails(
        "", "Go to /login?next=/cart => The URL contains /cart"
    ),
}

played, test_scene = scene_tests(SCENES, {"/again": '<p>Try again</p><input value="Ada">'})
