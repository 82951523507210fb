// The report arrives as JSON, and each string in it is set as plain text.
#let report = json(bytes(sys.inputs.report))

#let (ink, muted, hairline, wash, accent) = ("#1b242c", "#56626e", "#d5dbe1", "#f3f6f9", "#1d4f7c").map(rgb)
#let tones = (
  good: (ink: rgb("#17663a"), tint: rgb("#e9f5ee")),
  unsure: (ink: rgb("#7d5400"), tint: rgb("#fdf4dd")),
  bad: (ink: rgb("#a42020"), tint: rgb("#fcebea")),
  blue: (ink: rgb("#1d4f9c"), tint: rgb("#e3edfb")),
  purple: (ink: rgb("#6b2d90"), tint: rgb("#f2e8f9")),
)
#let by-density(usual, compact) = if report.is_compact { compact } else { usual }
#let (page-width, margin) = (8.5in, by-density(0.8in, 0.7in))
#let (table-size, row-padding, gap) = by-density((9.5pt, 4.2pt, 14pt), (9.5pt, 3.1pt, 11pt))
#let text-width = page-width - 2 * margin
#let cell-padding = 4.5pt
#let tallest-chart = 7.5in
#let longest-word = 24
#let longest-unbroken-cell = 600

#let shortened(words, most) = {
  let letters = words.replace(regex("\s+"), " ").clusters()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { letters.join() }
}

// A hash is set whole. Any other long word may break between its parts, and no character is added to it.
#let plain(words) = {
  let start = 0
  for found in words.matches(regex("\S{" + str(longest-word + 1) + ",}")) {
    words.slice(start, found.start)
    if found.text.match(regex("^[0-9a-f]{64}$")) != none {
      text(font: "DejaVu Sans Mono", size: 7.5pt, found.text)
    } else {
      found.text.matches(regex("[\\w.]{1,20}[^\\w.]?|.")).map(piece => box(piece.text)).join()
    }
    start = found.end
  }
  words.slice(start)
}

#let note(words) = if words != "" { block(above: by-density(7pt, 5pt), text(size: table-size - 0.5pt, fill: muted, plain(words))) }
#let subheading(title) = if title != "" { heading(level: 2, outlined: false, bookmarked: true, plain(title)) }

// What is short stays on one page. What is long may break, so that nothing runs off the foot of a page.
#let kept-together(most, above: gap, body) = context {
  block(above: above, breakable: measure(body, width: text-width).height > most, body)
}
#let cell-of(words, body) = table.cell(breakable: words.len() > longest-unbroken-cell, body)

#let callout(tone, body) = block(
  width: 100%, inset: (x: 13pt, y: 11pt), fill: tones.at(tone).tint, stroke: (left: 3pt + tones.at(tone).ink), body,
)

#let figures(all) = {
  let across = if all.len() <= 4 { all.len() } else if calc.rem(all.len(), 4) == 0 { 4 } else { 3 }
  let size = if all.any(each => each.value.len() > 15) { 12pt } else { 16pt }
  let behind(x, y) = if y * across + x < all.len() { wash }
  grid(columns: (1fr,) * across, gutter: 6pt, fill: behind, inset: 9pt, ..all.map(each => {
    set par(spacing: 7pt, leading: 4pt)
    par(text(size: 9pt, plain(each.label)))
    par(text(size: size, weight: "bold", plain(each.value)))
    par(text(size: 8.5pt, fill: muted, plain(each.note)))
  }))
}

#let facts(part) = kept-together(3in, {
  subheading(part.title)
  set text(size: table-size)
  table(
    columns: (if part.entries.all(((_, words)) => words.len() == 64) { 39% } else { by-density(30%, 26%) }, 1fr),
    stroke: (rest: none, bottom: 0.4pt + hairline),
    inset: (x, _) => (left: 0pt, right: if x == 0 { 10pt } else { 0pt }, y: row-padding),
    ..part.entries.map(((label, words)) => (
      cell-of(label + words, text(fill: muted, plain(label))), cell-of(label + words, plain(words)),
    )).flatten(),
  )
})

// Text that follows a figure stands off from it.
#let left-padding(part, index) = {
  let follows-figure = index > 0 and part.columns.at(index - 1).numeric and not part.columns.at(index).numeric
  if follows-figure { 2.5 * cell-padding } else { cell-padding }
}

// For each column: its width with every word whole, with every cell on one line, and with its heading on one line too.
#let column-needs(part, size) = part.columns.enumerate().map(((index, column)) => {
  let widest(texts, weight) = calc.max(0pt, ..texts.dedup().map(each => {
    measure(text(size: size, weight: weight, each)).width
  }))
  let words(texts) = texts.map(each => each.split()).flatten().map(each => shortened(each, longest-word))
  let cells = part.rows.map(row => row.at(index).text)
  let total = if part.total == none { () } else { (part.total.at(index).text,) }
  let marked = part.rows.map(row => row.at(index)).filter(cell => cell.tone != none).map(cell => cell.text)
  let lines = calc.max(widest(cells, "regular"), widest(total + marked, "bold"))
  let heading = widest(words((column.label,)), "bold")
  let whole = if column.numeric { lines } else {
    calc.max(widest(words(cells), "regular"), widest(words(total) + marked, "bold"), calc.min(lines, 6 * size))
  }
  let needs = (whole, lines, calc.max(lines, widest((column.label,), "bold")))
  needs.map(width => calc.max(width, heading) + left-padding(part, index) + cell-padding + 0.5pt)
})

// A table fills the line. Headings wrap first, then text, and then the type shrinks: a figure is never split.
#let fitted(part, text-width) = {
  let size = table-size
  let needs = column-needs(part, size)
  let room(step) = needs.map(each => each.at(step)).sum()
  while room(0) > text-width and size > 5pt {
    size -= 0.5pt
    needs = column-needs(part, size)
    room = step => needs.map(each => each.at(step)).sum()
  }
  let short = (0, 1, 2).find(step => room(step) > text-width)
  let widths = if short == none {
    let is-narrow = part.columns.len() < 4 and part.columns.any(column => column.numeric)
    let width = if is-narrow { calc.max(room(2), 0.6 * text-width) } else { text-width }
    needs.map(each => each.at(2) * (width / room(2)))
  } else if short == 0 {
    needs.map(each => each.at(0) * (text-width / room(0)))
  } else {
    // Shares go by the root of what is wanted, so that one long message does not wrap all the other columns.
    let claim(each) = calc.sqrt((each.at(short) - each.at(short - 1)).pt()) + 0.001
    let (spare, claims) = (text-width - room(short - 1), needs.map(claim).sum())
    let widths = needs.map(each => each.at(short - 1))
    for (index, each) in needs.enumerate().sorted(key: ((_, each)) => claim(each)) {
      let given = calc.min(each.at(short) - each.at(short - 1), spare * claim(each) / claims)
      widths.at(index) += given
      (spare, claims) = (spare - given, claims - claim(each))
    }
    widths
  }
  (size, widths)
}

// A table with a tone in every cell but the labels, such as a strategy chart, is read by its colors, and on one page.
#let is-colored(part) = part.columns.len() > 4 and part.rows.all(row => row.slice(1).all(cell => cell.tone != none))
#let longest-whole(part) = if is-colored(part) { 9in } else if part.total == none { by-density(3.5in, 6in) } else { 6in }

#let grid-of(part, width: text-width) = kept-together(longest-whole(part), {
  subheading(part.title)
  context {
    let (size, widths) = fitted(part, width)
    let colored = is-colored(part)
    if colored { widths = (widths.first(), ..(1fr,) * (widths.len() - 1)) }
    let cells(row, weight: "regular") = row.zip(part.columns).map(((cell, column)) => cell-of(cell.text, {
      if cell.tone != none { text(weight: "bold", fill: tones.at(cell.tone).ink, cell.text) }
      else { text(weight: weight, if column.numeric { cell.text } else { plain(cell.text) }) }
    }))
    set text(size: size)
    set par(leading: 0.5em)
    table(
      columns: widths,
      align: (x, y) => (if part.columns.at(x).numeric { right } else if colored and x > 0 { center } else { left }) + (if y == 0 { bottom } else { top }),
      inset: (x, _) => (left: left-padding(part, x), right: cell-padding, y: row-padding),
      stroke: (rest: none, bottom: 0.4pt + hairline),
      fill: (x, y) => if y == 0 { wash } else if colored and x > 0 { tones.at(part.rows.at(y - 1).at(x).tone).tint },
      table.header(..part.columns.map(column => text(weight: "bold", fill: accent, plain(column.label)))),
      ..part.rows.map(cells).flatten(),
      ..if part.total != none {
        (table.hline(stroke: 0.6pt + muted), ..cells(part.total, weight: "bold"))
      },
    )
  }
  note(part.note)
})

#let drawn(chart) = layout(room => {
  let picture = image.with(bytes(chart.svg), format: "svg", alt: chart.title)
  let is-tall = measure(picture(width: room.width)).height > tallest-chart
  subheading(chart.title)
  if is-tall { picture(height: tallest-chart) } else { picture(width: 100%) }
  note(chart.caption)
})

#let charts(part) = for pair in part.parts.chunks(2) {
  block(above: 14pt, breakable: false, grid(columns: (1fr, 1fr), column-gutter: 18pt, ..pair.map(drawn)))
}

#let narrow-tables(part) = {
  let (across, gutter) = (if part.parts.len() in (1, 2, 4) { 2 } else { 3 }, 18pt)
  let width = (text-width - (across - 1) * gutter) / across
  for row in part.parts.chunks(across) {
    block(above: gap, grid(columns: (width,) * across, column-gutter: gutter, ..row.map(grid-of.with(width: width))))
  }
}

#let sign-off(part) = block(breakable: false, for (role, name) in part.names {
  let blank(label, words) = {
    block(width: 100%, height: 22pt, inset: (bottom: 3pt), stroke: (bottom: 0.5pt + ink), below: 4pt, align(bottom, shortened(words + " ", 45)))
    text(size: 8.5pt, fill: muted, label)
  }
  block(above: 6pt, grid(columns: (2fr, 2fr, 1fr), column-gutter: 18pt, blank(role, name), blank("Signature", ""), blank("Date", "")))
})

#set document(title: report.title + ": " + lower(report.kind), author: "housesim")
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: table-size + by-density(1pt, 0.5pt), fill: ink, lang: "en")
// Without ligatures, a search finds every word.
#set text(number-type: "lining", number-width: "tabular", ligatures: false, hyphenate: false, overhang: false)
#set par(leading: 0.58em, spacing: 0.95em)
#set page(
  width: page-width,
  height: 11in,
  margin: (x: margin, top: by-density(0.95in, 0.75in), bottom: by-density(0.9in, 0.7in)),
  header: context if here().page() > 1 {
    text(size: 8.5pt, fill: muted)[#shortened(report.title, 70) #h(1fr) #report.kind]
  },
  footer: context text(size: 8.5pt, fill: muted)[
    #report.made_by #h(1fr) Page #here().page() of #counter(page).final().first()
  ],
)
#show heading.where(level: 1): it => block(
  above: by-density(24pt, 15pt), below: by-density(11pt, 7pt), width: 100%, sticky: true, inset: (bottom: by-density(6pt, 4pt)), stroke: (bottom: 1pt + accent),
  text(size: by-density(15pt, 12.5pt), fill: accent, it.body),
)
#show heading.where(level: 2): it => block(above: gap, below: gap / 2, sticky: true, text(size: table-size + by-density(1.5pt, 1pt), it.body))

#block(below: 10pt, text(size: 9.5pt, weight: "bold", fill: accent, tracking: 0.08em, upper(report.kind)))
#block(below: 11pt, par(leading: 10pt, text(size: by-density(24pt, 19pt), weight: "bold", plain(report.title))))
#block(below: gap + 4pt, text(fill: muted, plain(report.subtitle)))

#if report.verdict != none {
  callout(report.verdict.tone, {
    set par(spacing: 0.7em)
    par(text(size: 12.5pt, weight: "bold", fill: tones.at(report.verdict.tone).ink, plain(report.verdict.headline)))
    for detail in report.verdict.details { par(plain(detail)) }
  })
}
#if report.warnings.len() > 0 {
  callout("unsure", for warning in report.warnings { par[*Warning:* #plain(warning)] })
}
#if report.figures.len() > 0 { figures(report.figures) }
#if report.lacks_letters {
  note("Some characters here are not in this PDF's fonts, and are drawn as boxes. report.html shows them.")
}

#let laid-out(section) = {
  heading(level: 1, plain(section.title))
  for part in section.blocks {
    let introduces = part == section.blocks.first() and section.blocks.len() > 1
    if part.type == "paragraph" { block(above: gap - 3pt, sticky: introduces, par(plain(part.text))) }
    else if part.type == "facts" { facts(part) }
    else if part.type == "table" { grid-of(part) }
    else if part.type == "tables" { narrow-tables(part) }
    else if part.type == "sign-off" { sign-off(part) }
    else { charts(part) }
  }
}

#for section in report.sections.slice(0, report.summary_sections) { laid-out(section) }
#if report.summary_sections > 0 { pagebreak(weak: true) }
#if not report.is_compact {
  subheading("Contents")
  outline(title: none, depth: 1)
}

#for section in report.sections.slice(report.summary_sections, -1) { laid-out(section) }
// The last says who made the report and from what, which a reader should find on one page.
#kept-together(8in, above: by-density(24pt, 15pt), laid-out(report.sections.last()))
