"""Documents in which something long stands over many items. Each function takes the size of both."""


def words(count, stem="word"):
    return " ".join(f"{stem}{number}" for number in range(count))


def each(form, count):
    return "".join(
        form.format(f"Rule number {number} holds for part {number * 7}") for number in range(count)
    )


def under_fields(fields, count):
    return f"---\n{fields}\n---\n{each(BULLET, count)}"


BULLET = "- {}\n"
REPEATING = {
    "a heading": lambda n: f"## {words(n)}\n\n{each(BULLET, n)}",
    "six headings": lambda n: (
        "".join(f"{'#' * level} {words(n)}\n\n" for level in range(1, 7)) + each(BULLET, n)
    ),
    "a heading over sections": lambda n: f"## {words(n)}\n\n" + each("### Part\n\n{}.\n\n", n),
    "a table's header": lambda n: f"| {words(n)} | Why |\n|---|---|\n" + each("| {} | It does |\n", n),
    "a table's columns": lambda n: (
        f"| {words(n).replace(' ', ' | ')} |\n{'|---' * n}|\n" + each("| {} |\n", n)
    ),
    "a lead-in": lambda n: f"{words(n)}:\n\n{each(BULLET, n)}",
    "a lead-in over lists": lambda n: f"{words(n)}.\n\n" + each("- {}\n\n```\nmake\n```\n\n", n),
    "a title": lambda n: under_fields(f"title: {words(n)}", n),
    "a description": lambda n: under_fields(f"description: {words(n)}", n),
    "tags": lambda n: under_fields(f"tags: {words(n).replace(' ', ', ')}", n),
    "patterns, up to their limit": lambda n: under_fields(
        f"paths: {words(n // 20, 'src/*.x').replace(' ', ', ')}", n
    ),
    "patterns, past their limit": lambda n: under_fields(
        f"paths: {words(n, 'src/*.x').replace(' ', ', ')}", n
    ),
}
