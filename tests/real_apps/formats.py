"""Writes one list of steps as a task file in each of the five formats."""

import csv
import io
import json

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate


def lines(steps):
    for number, (action, expected) in enumerate(steps, 1):
        yield f"{number}. {action}"
        if expected:
            yield f"   Expected: {expected}"


def as_txt(title, steps):
    return "\n".join(lines(steps))


def as_md(title, steps):
    return f"# {title}\n\n## Objective\nSee that it works.\n\n## Steps\n{as_txt(title, steps)}"


def as_csv(title, steps):
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Test Case ID", "Test Case Name", "Step Number", "Step", "Expected Result"])
    for number, step in enumerate(steps, 1):
        writer.writerow([*(("TC-1", title) if number == 1 else ("", "")), number, *step])
    return text.getvalue().encode()


def as_json(title, steps):
    listed = [
        {"number": number, "action": action, "expectedResult": expected}
        for number, (action, expected) in enumerate(steps, 1)
    ]
    return json.dumps({"id": "TC-1", "name": title, "precondition": None, "steps": listed})


def as_pdf(title, steps):
    file, styles = io.BytesIO(), getSampleStyleSheet()
    body = [Paragraph(line, styles["Normal"]) for line in lines(steps)]
    SimpleDocTemplate(file).build([Paragraph(title, styles["Title"]), *body])
    return file.getvalue()


WRITERS = {"txt": as_txt, "md": as_md, "csv": as_csv, "json": as_json, "pdf": as_pdf}
