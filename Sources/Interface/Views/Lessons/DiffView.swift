import Trace

/// The lines to remove and to add, with a little context around them.
package func diff(from old: SourceFile, to new: SourceFile, contextLines: Int = 2, in layout: Layout) -> [Text] {
    let lines = merge(old.lines, new.lines)
    let shown = lines.indices.filter { index in
        let nearby = (index - contextLines..<index + contextLines + 1).clamped(to: lines.indices)
        return lines[nearby].contains { $0.edit != .kept }
    }
    var rendered: [Text] = []
    var previous: Int?
    for index in shown {
        if let previous, previous < index - 1 { rendered.append(Text("  ...", .faint)) }
        rendered += lines[index].render(in: layout)
        previous = index
    }
    return rendered
}

/// A line of either file, and what becomes of it.
private struct DiffLine {
    /// What becomes of a line. The raw value is the sign that is shown.
    enum Edit: String {
        case kept = " "
        case removed = "-"
        case inserted = "+"
    }

    let edit: Edit
    let text: Substring

    func render(in layout: Layout) -> [Text] {
        let style: Style =
            switch edit {
            case .kept: .faint
            case .removed: .bad
            case .inserted: .literal
            }
        return Text(text, style).wrapped(to: layout.lineWidth, first: Text(edit.rawValue + " ", style))
    }
}

/// The lines of both files in one list, with each removal ahead of the insertion that replaces it.
private func merge(_ old: [Substring], _ new: [Substring]) -> [DiffLine] {
    var removed: Set<Int> = []
    var inserted: Set<Int> = []
    for change in new.difference(from: old) {
        switch change {
        case .remove(let offset, _, _): removed.insert(offset)
        case .insert(let offset, _, _): inserted.insert(offset)
        }
    }
    var lines: [DiffLine] = []
    var oldIndex = 0
    var newIndex = 0
    while oldIndex < old.count || newIndex < new.count {
        if removed.contains(oldIndex) {
            lines.append(DiffLine(edit: .removed, text: old[oldIndex]))
            oldIndex += 1
        } else if inserted.contains(newIndex) {
            lines.append(DiffLine(edit: .inserted, text: new[newIndex]))
            newIndex += 1
        } else {
            lines.append(DiffLine(edit: .kept, text: old[oldIndex]))
            oldIndex += 1
            newIndex += 1
        }
    }
    return lines
}
