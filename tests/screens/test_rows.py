"""Claims about every row, order, sums and patterns."""

from scenes import errs, fails, passes, scene_tests


def orders(*rows, total="$1,022.50"):
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row.split("/ ")) for row in rows)
    head = "<tr><th>Name<th>Status<th>Price"
    return f"<table><caption>Orders</caption>{head}{body}</table><p>Total: {total}<p>Delivery: $3"


SOUND = orders("Item 2/ Open/ $9.50", "item 10/ Open/ $10.00", "Lamp/ Open/ $1,000.00")
BROKEN = orders("Lamp/ Open/ $10.00", "Mug/ Reopened/ $9.50", "Desk/ Open/ $1,000.00", total="$9")
EMPTY = "<h1>Issues</h1><table width=600><tr><th>ID<th>Title<th>Status<th>Owner</table>"
TASKS = "<ul aria-label=Tasks><li><input type=checkbox checked>A $5<li><input type=checkbox {}>B $4"

SCENES = {
    "rows, order and sums that are right": passes(
        SOUND,
        'Every value in the "Status" column is "Open"\n'
        'No row in the Orders table contains "Draft"\n'
        'The "Name" column is sorted in ascending order\n'
        'The "Price" column is sorted in ascending order\n'
        'The Total comes to the sum of the "Price" column + the value of "Delivery"\n'
        "The Delivery equals (10 - 4) / 2\n"
        "Remember the number of rows in the Orders table as ${n}\n"
        "The Delivery comes to ${n}",
    ),
    "an empty table is not the header of an unlike table below it": passes(
        EMPTY + "<table><tr><td><button>Redisplay</button></table>",
        'The first "Issues" table has 0 rows',
    ),
    "an empty table does not borrow the rows of an unlike one": fails(
        EMPTY + "<table><tr><td>Sort by<td><input aria-label=Order></table>",
        'The first "Issues" table has at least 1 row',
    ),
    "one row that differs fails": fails(
        BROKEN, 'Every value in the "Status" column is "Open"', "Reopened"
    ),
    "one row out of order fails": fails(
        BROKEN, 'The "Name" column is sorted in ascending order', '"Mug" comes before "Desk"'
    ),
    "prices are ordered as numbers": fails(
        BROKEN, 'The "Price" column is sorted in ascending order'
    ),
    "a wrong sum fails": fails(
        BROKEN, 'The Total comes to the sum of the "Price" column', "1019.50"
    ),
    "every row of no rows is not true": fails(
        orders(), 'Every value in the "Status" column is "Open"', "no rows"
    ),
    "a text comes before another": passes(BROKEN, '"Mug" comes before "Desk"'),
    "a text that comes after another fails": fails(BROKEN, '"Desk" comes before "Mug"'),
    "a text on both sides shows no order": errs(BROKEN, '"Open" comes before "Mug"'),
    "one value shows no order": errs(
        orders("Mug/ Open/ $1"), 'The "Name" column is sorted in ascending order'
    ),
    "dates that read two ways show no order": errs(
        orders("01/02/2026/ Open/ $1", "02/01/2026/ Open/ $1"),
        'The "Name" column is sorted in ascending order',
    ),
    "a value is not compared with itself": errs(SOUND, 'The "Total" comes to the value of "Total"'),
    "a list's items and their controls": passes(
        TASKS.format("checked"),
        "Every checkbox in the Tasks list is checked\n"
        "The Tasks list is sorted by amount in descending order",
    ),
    "one control that differs fails": fails(
        TASKS.format(""), "Every checkbox in the Tasks list is checked"
    ),
    "patterns stand for ids, dates and times": passes(
        "<p>Order A-<b>1042</b> placed on 3 Feb 2026 at 9:05 PM</p>",
        'Text matching "Order A-{number} placed on {date} at {time}" is shown\n'
        'The number in "A-{number}" comes to more than 1000',
    ),
    "a pattern needs its number": fails(
        "<p>Order undefined placed</p>", 'Text matching "Order {number} placed" is shown'
    ),
}

played, test_scene = scene_tests(SCENES)
