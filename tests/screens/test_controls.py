"""Custom controls take what they are given, and a control that doesn't never passes."""

from scenes import errs, fails, passes, scene_tests

SAY = "<p id=out></p><script>say = (text) => { out.textContent += ` ${text}` }</script>"
LANDS = "['Chile', 'Equatorial Guinea', 'Guinea', 'Peru']"
# A popup at the end of the page, over a layer that takes every other click.
POPUP = """<script>
shut = () => { document.querySelector('#pop')?.remove(); c.ariaExpanded = false };
onkeydown = (e) => { e.key == 'Escape' && shut() };
offer = (names, pick, chosen = []) => {
  shut(); c.ariaExpanded = true;
  document.body.insertAdjacentHTML('beforeend', `<div id=pop style="position:fixed;inset:0">
    <ul role=listbox style="margin:40px 8px;width:200px;background:#fff">${names.map((name) =>
    `<li role=option aria-selected=${chosen.includes(name)}>${name}`).join('')}</ul></div>`);
  pop.onclick = (e) => e.target.role == 'option' && pick(e.target.textContent);
}</script>"""
SAVE = f"<button onclick=\"say('saved ' + (c.value ?? c.textContent))\">Save</button>{SAY}{POPUP}"
ROW = "`<div class=row style='height:30px'><span></span> <button>Ship</button></div>`"


def dropdown(pick):
    return f"""<div id=c role=combobox aria-label=Country style="width:200px"
    onclick="offer({LANDS}, (name) => {{ {pick}; shut() }})">Pick one</div>{SAVE}"""


def autocomplete(names):
    return f"""<input id=c role=combobox aria-label=Country onblur="this.value = ''"
    oninput="clearTimeout(window.t); t = setTimeout(() => {{
      offer({names}, (name) => {{ c.value = name; c.onblur = null; shut() }});
      pop.style.top = '30px' }}, 100)">{SAVE}"""


def virtual(name, rows=60):
    """Ten elements that are given to other rows as the list scrolls."""
    return f"""<div id=v style="height:300px;overflow:auto"><div style="height:{rows * 30}px">
    <div id=w style="position:sticky;top:0"></div></div></div>{SAY}<script>
    w.innerHTML = {ROW}.repeat(10);
    (v.onscroll = () => [...w.children].forEach((row, place) => {{
      const n = Math.round(v.scrollTop / 30) + place;
      row.firstChild.textContent = {name}; row.lastChild.onclick = () => say('shipped ' + n);
    }}))()</script>"""


MULTIPLE = f"""<div id=c role=combobox aria-label=Country style="width:300px;height:20px"
onclick="show()"></div>{SAVE}<script>chosen = []; show = () => offer({LANDS}, (name) => {{
  chosen = chosen.includes(name) ? chosen.filter((one) => one != name) : [...chosen, name];
  c.textContent = chosen.join(', '); show() }}, chosen)</script>"""
FITTING = f"{LANDS}.filter((name) => name.includes(c.value))"
HOVER = """<style>li button { display: none } li:hover button { display: inline }</style><ul>
<li><span>Milk</span> <button onclick="say('milk')">Remove</button>
<li><span>Eggs</span> <button onclick="say('eggs')">Remove</button>
<li><span>Milk</span> <button>Remove</button></ul>"""
SWAPPING = f"""<table onmouseover="this.onmouseover = null;
  [a.textContent, b.textContent] = [b.textContent, a.textContent]">
<tr><td id=a>Ada<td><button onclick="say(a.textContent + ' went')">Remove</button>
<tr><td id=b>Bob<td><button onclick="say(b.textContent + ' went')">Remove</button></table>{SAY}"""
LAZY = f"""<ul id=l></ul>{SAY}<script>(more = () => {{ for (let i = 0; i < 30; i++)
l.insertAdjacentHTML('beforeend', `<li style="height:50px"><a href=# onclick="say('got it')"
>Post ${{l.children.length}}</a>`) }})(); onscroll = () => l.children.length < 90
&& l.getBoundingClientRect().bottom < innerHeight + 50 && fetch('/more').then(more)</script>"""
SLIDER = """<div role=slider aria-label=Volume aria-valuenow=10 tabindex=0
style="width:20px;height:20px" onkeydown="this.ariaValueNow =
  Math.min(50, +this.ariaValueNow + (event.key == 'ArrowRight' ? 5 : -5))"></div>"""
PARTS = "<div role=group aria-label=Born>" + "".join(
    f"<span role=spinbutton aria-label={part} tabindex=0 onfocus=\"k = ''\" "
    'onkeypress="this.textContent = this.ariaValueNow = k += event.key">--</span>/'
    for part in ("Day", "Month", "Year")
)
CALENDAR = """<label>Due <input id=d readonly onclick="draw(11)"></label><div id=p></div><script>
draw = (m) => { const first = new Date(2025, m);
  p.innerHTML = `<button aria-label="Next month" onclick="draw(${m + 1})">+</button>
  <b>${first.toLocaleString('en', { month: 'long', year: 'numeric' })}</b><br>`
  + [...Array(28).keys()].map((n) => `<button onclick="p.innerHTML = ''; d.value =
  '${n + 1}.${first.getMonth() + 1}.${first.getFullYear()}'">${n + 1}</button>`).join('') }
</script>"""
MASK = r"""<input aria-label=Born placeholder=DD.MM.YYYY oninput="this.value =
this.value.replace(/\D/g, '').replace(/^(..)(..)(....).*/, '$1.$2.$3')">"""
DEAD = "<label>Name <input oninput=\"this.value = ''\"></label>"
NATIVE = "<label>Day <input type=date></label><label>At <input type=time></label>"
ZONE = f"""<div ondragover="return false" style="cursor:pointer"
ondrop="say(event.dataTransfer.files[0].size + ' bytes'); return false">Drop here</div>{SAY}"""

SCENES = {
    "a popup's option is chosen by its whole name": passes(
        dropdown("c.textContent = name"),
        'Select "Guinea" from Country\nSet Country to "Peru"\n'
        'Click "Save" => "saved Peru" is shown',
    ),
    "a dropdown that a timer is about to draw is not taken for the button of its name": passes(
        """<button onclick="setTimeout(() => f.hidden = false, 900)">Add filter</button>
        <label id=f hidden>Status <select><option>New<option>Shipped</select></label>
        <table><tr><th><button onclick="document.title = 'sorted'">Status</button></table>""",
        'Click "Add filter"\nSelect "Shipped" from the Status dropdown\n'
        'The page title is not "sorted"',
    ),
    "an error that is drawn in slices is not proved absent meanwhile": fails(
        """<button onclick="until = Date.now() + 900; port2.postMessage(0)">Save</button><p id=p>
        <script>const {port1, port2} = new MessageChannel(); let until;
        port1.onmessage = () => Date.now() < until ? port2.postMessage(0) : p.append("Refused")
        </script>""",
        'Click "Save" => "Refused" is not shown',
        timeout=4,
    ),
    "a table that arrives while a dropdown is open is not its list": passes(
        """<label>Owner <input id=c role=combobox readonly></label><div id=list></div>
        <div id=out style="margin-top:200px"></div><script>
        c.onclick = async () => {
          out.innerHTML = '<table><tr><th>Owner<tr><td onclick="this.remove()">Ada</table>';
          await new Promise(done => setTimeout(done, 900));
          list.innerHTML = '<p>Bob<p>Ada';
          list.onclick = (e) => { c.value = e.target.innerText; list.innerHTML = '' };
        }</script>""",
        'Select "Ada" from Owner => The Owner field is "Ada"',
    ),
    "a dropdown's list may be a table": passes(
        """<label>Owner <input id=c role=combobox readonly></label><div id=list></div><script>
        c.onclick = () => list.innerHTML = '<table><tr><td>Bob<td>Oslo<tr><td>Ada<td>Lima</table>';
        list.onclick = (e) => { c.value = e.target.innerText; list.innerHTML = '' }</script>""",
        'Select "Ada" from Owner => The Owner field is "Ada"',
    ),
    "an item is clicked, though its whole list takes the click": passes(
        f"""<ul style="cursor:pointer" onclick="say('Hello ' + event.target.innerText)">
        <li>Ada<li>Bob<li>Cy</ul>{SAY}""",
        'Click "Ada" => "Hello Ada" is shown',
    ),
    "a dropdown that takes nothing fails": fails(
        dropdown("say('Country is required')"), 'Select "Peru" from Country', 'did not take "Peru"'
    ),
    "a dropdown that takes another option fails": fails(
        dropdown("c.textContent = 'Equatorial Guinea'"),
        'Select "Guinea" from Country',
        'shows "Equatorial Guinea"',
    ),
    "a dropdown that shows something unrelated fails": fails(
        dropdown("c.textContent = 'Norway'"), 'Select "Peru" from Country', 'shows "Norway"'
    ),
    "a dropdown may add its choice to the page": passes(
        '<label>Add <select onchange="say(this.value); this.selectedIndex = 0">'
        f"<option><option>Owner</select></label>{SAY}",
        'Select "Owner" from the Add dropdown => "Owner" is shown',
    ),
    "a multiple choice keeps what it has, and is closed when it is in the way": passes(
        MULTIPLE,
        'Select "Peru" from Country\nSelect "Chile" from Country\nSelect "Peru" from Country\n'
        'Click "Save" => "saved Peru, Chile" is shown',
    ),
    "an autocomplete is searched": passes(
        autocomplete(FITTING), 'Select "Guinea" from Country => The Country field is "Guinea"'
    ),
    "the suggestion that was typed is taken": passes(
        autocomplete(FITTING),
        'Type "Peru" into Country\nWait 0.3 seconds\nClick "Save" => "saved Peru" is shown',
    ),
    "an offer to create an option is not that option": fails(
        autocomplete("['Create ' + c.value]"), 'Select "Mars" from Country', "not on the screen"
    ),
    "a radio button that does not react fails": fails(
        "<label><input type=radio onclick='return false'>Express</label>",
        'Select "Express"',
        "did not stay selected",
    ),
    "a row's hidden button is hovered out": passes(
        HOVER + SAY, 'Click "Remove" in the "Eggs" row => "eggs" is shown'
    ),
    "two rows with hidden buttons are an error": errs(
        HOVER + SAY, 'Click "Remove" in the "Milk" row', "2 rows fit"
    ),
    "a virtual list is scrolled to a row": passes(
        virtual("'Order ' + n"),
        'Click "Ship" in the "Order 34" row\nClick "Ship" next to "Order 3"\n'
        '"shipped 34 shipped 3" is shown',
    ),
    "rows far apart that both fit in part are an error": errs(
        virtual("n % 20 == 2 ? `Milk (${n} l)` : 'Order ' + n", rows=40),
        'Click "Ship" in the "Milk" row',
        "several rows fit",
        timeout=3,
    ),
    "a list that loads more is scrolled on": passes(LAZY, 'Click "Post 70" => "got it" is shown'),
    "a row that is given to another as the pointer comes gets no click": passes(
        SWAPPING, 'Click "Remove" in the "Ada" row => "Ada went" is shown\n"Bob went" is not shown'
    ),
    "a button that a message pushes away is clicked once": passes(
        "<input aria-label=Name onblur=\"m.style.height = '80px'\"><div id=m></div>"
        f"<button onclick=\"say('sent')\">Send</button>{SAY}",
        'Type "A" into Name\nClick "Send" => "sent" is shown\n"sent sent" is not shown',
    ),
    "dates and times are typed as people write them": passes(
        NATIVE,
        'Set Day to "Jan 31, 2026" => The Day is "2026-01-31"\n'
        'Set At to "1:45 pm" => The At field is "13:45"',
    ),
    "a date that reads two ways is an error": errs(
        NATIVE, 'Set Day to "01/02/2026"', "either 2026-01-02 or 2026-02-01"
    ),
    "a mask gets the date in its own layout": passes(
        MASK, 'Type "2026-01-31" into Born => The Born field is "31.01.2026"'
    ),
    "a date is typed part by part": passes(
        PARTS, 'Type "31 January 2026" into Born => The Month field is "01"'
    ),
    "a read-only date is picked in its calendar": passes(
        CALENDAR, 'Set Due to "2026-02-17" => The Due field is "17.2.2026"'
    ),
    "a slider is moved by its keys": passes(SLIDER, "Set Volume to 35 => The Volume field is 35"),
    "a slider that stops short fails": fails(SLIDER, "Set Volume to 60", 'stands at "50"'),
    "a field that drops its text fails": fails(DEAD, 'Type "Ada" into Name', "did not take"),
    "a refusal that the task checks is left to the check": passes(
        DEAD, 'Type "Ada" into Name => The Name field is empty'
    ),
    "a drop zone takes a file": passes(
        ZONE, 'Upload "_data/a.png" to "Drop here" => "4 bytes" is shown'
    ),
    "a popup may close itself": passes(
        f"<button onclick=\"window.open('/consent')\">Link</button>{SAY}",
        'Click "Link"\nClick "Allow" => "allowed" is shown',
    ),
}

PAGES = {"/consent": "<button onclick=\"opener.say('allowed'); window.close()\">Allow</button>"}

played, test_scene = scene_tests(SCENES, PAGES, {"_data/a.png": b"four"})
