"""Controls and titles that are drawn as such, though their markup says little or something else."""

from scenes import errs, fails, passes, scene_tests

QUICK = {"timeout": 0.5}
FRAME = """<style>.f { border: 1px solid; width: 300px; position: relative; display: flex }
input { border: 0 } .menu { position: absolute; top: 100% }</style>"""
CHIPS = f"""{FRAME}<div class=f><div role=listbox><div role=option aria-selected=true>Rust</div>
</div><input type=search aria-label=Skills aria-autocomplete=list></div><div role=listbox>
<div role=option aria-selected=true class=is-highlighted>Java</div></div>"""
SEARCHED = (
    FRAME
    + """<div class="f dropdown"><select hidden></select><input aria-label=Country
onclick="m.hidden=false"><div id=t class="default text">Pick</div><div class=menu id=m hidden
onclick="t.innerText=event.target.innerText; t.className='text'; hidden=true"
><div>Peru</div><div>Chile</div></div></div>"""
)
PLAIN = (
    FRAME
    + """<p>Size</p><div class="f dropdown" style="cursor:pointer" onclick="m.hidden ^= 1"><input
type=hidden><div id=t class="default text">Pick</div><div class=menu id=m hidden
onclick="t.innerText=event.target.innerText; t.className='text'"><div>Small</div><div>Large</div>
</div></div>"""
)
ASKS = """<div role=dialog><button onclick="document.title='Kept'">No, keep it</button>
<button onclick="document.title='Gone'">Yes, delete it!</button></div>"""
UNFRAMED = """<div style="cursor:pointer; width:200px"><div>Red<input role=combobox readonly
aria-label=Tags value=Red style="position:absolute; opacity:0; width:1px; height:1px; padding:0;
border:0"></div></div>"""
KNOB = """<div style="display:flex; gap:9px">{}<div onclick="{}" style="cursor:pointer; width:44px;
height:22px; border-radius:99px; background:grey"><div style="width:22px; height:22px;
border-radius:50%; background:white"></div></div></div>"""
KNOBS = KNOB.format("Dark mode", "firstChild.style.marginLeft='22px'") + KNOB.format("Sound", "")
BAR = """<div><div style="display:flex"><div>Orders</div><input {}></div>
<table><tr><th>Item<th>Price<tr><td>Fig<td>3</table></div>"""
CARD = "<div class=item><div>{}</div><div>${}</div><button>Add to cart</button></div>"
CART = """<a href=# class=shopping_cart_link onclick="document.title='Cart'"><span>2</span></a>"""
TITLE = '<span class=title style="font-size:20px">Products</span>'
SHOP = f"""<div><div>Acme {CART}</div>{TITLE}<select class=product_sort_container><option>Name
<option>Price</select><div>{CARD.format("Fig", 3)}{CARD.format("Kiwi", 12)}</div></div>"""
FOLDS = """<details><summary>Billing</summary>Monthly</details><button>Notes</button>
<button aria-expanded=false>Stuck</button>"""
LINKS = """<a href=/help target=_blank>Help</a> <a href=/help>Here</a>
<a href=/nowhere?status=404 target=_blank>Broken</a>"""
IN_NEW_TAB = "The link opens in a new tab"

SCENES = {
    "chosen options in a frame are its value": fails(
        CHIPS, 'Verify the Skills field is "Rust"\nVerify the Skills field is empty', **QUICK
    ),
    "a highlighted option may not be chosen": errs(
        CHIPS, 'Verify "Java" is selected', "doesn't say", **QUICK
    ),
    "a dropdown with a plain search input": passes(
        SEARCHED,
        """Verify the Country dropdown is empty
        Select "Chile" from the Country dropdown
        Click the Country dropdown => The Country field is "Chile\"""",
    ),
    "a dropdown that a click has opened": passes(
        SEARCHED,
        """Click the Country dropdown
        Select "Chile" from the Country dropdown => The Country field is "Chile\"""",
    ),
    "a dropdown with no role": fails(
        PLAIN,
        """Verify the Size field is empty
        Select "Large" from Size => The Size dropdown is "Large"
        Click the Size dropdown => The Size dropdown shows "Small\"""",
        'it shows "Large"',
    ),
    "an answer that goes on": passes(
        ASKS, 'Accept the dialog => The title is "Gone"\nDismiss the dialog => The title is "Kept"'
    ),
    "a drawn title names its list": passes(
        SHOP.replace(">Products<", ">Your Cart<"), "Verify the cart list has 2 items"
    ),
    "a dropdown with no frame": passes(UNFRAMED, 'Verify the Tags field contains "Red"'),
    "a knob shows a state": passes(
        KNOBS, "Verify Dark mode is off\nTurn on Dark mode => Dark mode is on\nVerify Sound is off"
    ),
    "a knob that does not move": fails(KNOBS, "Turn on Sound", "still unchecked", **QUICK),
    "a bar titles its table": passes(
        BAR.format("placeholder=Search"), "Verify the Orders table has 1 row"
    ),
    "the label of a filter titles no table": fails(
        BAR.format("aria-label=Orders"), "Verify the Orders table has 1 row", **QUICK
    ),
    "a shop without labels": passes(
        SHOP,
        """Verify the Products page is displayed
        Verify the cart badge shows 2
        Select "Price" from the sort dropdown => The products are sorted by price in ascending order
        Click the cart icon => The page title is "Cart\"""",
    ),
    "a wrong badge": fails(SHOP, "Verify the cart badge shows 3", 'shows "2"', **QUICK),
    "words are no icon": fails(CARD.format("Fig", 3), "Click the cart icon", **QUICK),
    "the title of a card names no page": fails(
        f"<div class=card>{TITLE}<p>12</div>", "Verify the Products page is displayed", **QUICK
    ),
    "folding is an end state": passes(
        FOLDS,
        """Expand the "Billing" section => The Billing section is expanded
        Expand "Billing" => "Monthly" is shown
        Collapse the Billing section => "Monthly" is not shown""",
    ),
    "a section that stays shut": fails(FOLDS, 'Expand "Stuck"', "still collapsed", **QUICK),
    "a button that may not fold": errs(FOLDS, 'Expand "Notes"', "Click it instead", **QUICK),
    "a new tab": passes(LINKS, 'Click "Help" => The Help page opens in a new tab'),
    "an earlier tab is not new": fails(
        LINKS,
        f'Click "Help" => {IN_NEW_TAB}\nClick "Here" => {IN_NEW_TAB}',
        "no new tab",
        timeout=3,
    ),
    "a new tab with an error": fails(LINKS, f'Click "Broken" => {IN_NEW_TAB}', "404", timeout=3),
}

played, test_scene = scene_tests(SCENES, pages={"/help": f"<h1>Help</h1>{LINKS}"})
