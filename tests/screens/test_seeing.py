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
COVER = "position:fixed;inset:0;background:"
PAGE = "<p>Milk</p><button>Delete</button><p style='margin-top:2000px'>Far</p>"
ASK = "<h2>Delete file?</h2><button>OK</button>"
CLOBBERING = "labels matches childNodes id title type children control"

SCENES = {
    "hidden text is not shown": passes(
        HIDDEN, "\n".join(f'"{word}" is not displayed' for word in WORDS.split())
    ),
    "fields may be named as a form's own properties are": passes(
        "<form class=x><header>Hi</header><label>Name <input></label>"
        + "".join(f"<input name={name}>" for name in CLOBBERING.split())
        + "<button type=button>Go</button></form><form name=title></form><title>Shop</title>",
        'Type "a" into Name\nClick "Go" => "Hi" is displayed\nThe title is "Shop"',
    ),
    "a page may give arrays a toJSON": passes(
        "<script>Array.prototype.toJSON = () => 'x'</script><button>Hi</button>",
        'Click "Hi" => "Hi" is displayed',
    ),
    "a very deep page is read": passes(
        "<div>x" * 200 + "<ul><li>y" * 140 + "<p>Deep</p><button>Go</button>",
        '"Deep" is displayed\nThe Go button is enabled',
    ),
    "a veil with content is a dialog": fails(
        f"{PAGE}<div style='{COVER}#0008'><div style='margin:200px'>{ASK}</div></div>",
        "The dialog is closed",
    ),
    "a veil over an empty page is a dialog": fails(
        f"<div style='{COVER}#0008'><div>{ASK}</div></div>", "The dialog is closed"
    ),
    "a box above a veil is a dialog": passes(
        f"{PAGE}<div style='{COVER}#0008'></div>"
        f"<div style='position:fixed;top:20%;left:40%'>{ASK}</div>",
        '"Milk" is displayed\nClick "OK" in the dialog',
    ),
    "an app shell is no dialog": passes(
        f"<div style='{COVER}#fffe'>{ASK}</div>", "The dialog is closed"
    ),
    "text under an opaque overlay is not shown": passes(
        f"{PAGE}<div style='{COVER}#fff'>Broken</div>"
        "<p style='position:fixed;top:90px;pointer-events:none'>Toast</p>",
        'The page shows "Broken" and "Toast"\n"Milk" is not shown\n"Far" is not shown\n'
        "The Delete button is not shown",
    ),
    "text over an opaque background is shown": passes(
        f"<div style='{COVER}#eee'></div><div style='position:relative;margin:90px'>{PAGE}</div>",
        'The page shows "Milk" and "Far"',
    ),
    "the back of a card is not shown": passes(
        "<style>p { backface-visibility: hidden } .turned { transform: rotateY(180deg) }"
        "div { transform-style: preserve-3d }</style>"
        "<div><p>One</p><p class=turned>Two</p></div>"
        "<div class=turned><p>Three</p><p class=turned>Four</p></div>",
        'The page shows "One" and "Four"\n"Two" is not shown\n"Three" is not shown',
    ),
    "a transparent placeholder is not shown": fails(
        "<style>::placeholder { color: transparent }</style><input placeholder=Email>",
        'Type "" into Email\n"Email" is displayed',
    ),
    "text is seen by its fill": passes(
        "<p style='color:transparent;-webkit-text-fill-color:red'>One</p>"
        "<p style='-webkit-text-fill-color:transparent'>Two</p>"
        "<p style='color:transparent;background:red;background-clip:text'><b>Three</b></p>",
        'The page shows "One" and "Three"\n"Two" is not shown',
    ),
    "closed shadow DOM is read and used": passes(
        '<div id=h><b>Go</b></div><script>h.attachShadow({mode:"closed"}).innerHTML = '
        '`<label>Name <input></label><button onclick="this.after(2026)"><slot></slot></button>`'
        "</script>",
        'Type "Ada" into Name\nClick "Go" => "2026" is displayed',
    ),
    "a button that can't be used is disabled": passes(
        "<div inert><button>Save</button></div><button style='pointer-events:none'>Pay</button>",
        "The Save button is disabled\nThe Pay button is disabled",
    ),
    "a dialog does not disable the page's buttons": passes(
        "<main inert style='pointer-events:none'><button>Save</button></main>"
        f"<div role=dialog>{ASK}</div>",
        "The Save button is enabled",
    ),
    "the browser's message at a field is shown while it has the focus": passes(
        "<form><label>Name <input required onfocus='this.checkValidity()'></label>"
        "<label>City <input required></label><button>Send</button></form>",
        'Click the Name field => "Please fill" is not shown\n'
        'Click "Send" => "Please fill out this field" is shown\n'
        'Click the City field => "Please fill" is not shown',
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
