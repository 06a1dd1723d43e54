import Trace

/// The lines to remove and to add, with two lines of context.
package func diff(from old: SourceFile, to new: SourceFile, in layout: Layout) -> [Text] {
    let (before, after) = (old.lines, new.lines)
    var (removed, inserted): (Set<Int>, Set<Int>) = ([], [])
    for change in after.difference(from: before) {
        switch change {
        case .remove(let offset, _, _): removed.insert(offset)
        case .insert(let offset, _, _): inserted.insert(offset)
        }
    }
    var rows: [(sign: String, line: Substring)] = []
    var (left, right) = (0, 0)
    while left < before.count || right < after.count {
        let sign = removed.contains(left) ? "-" : inserted.contains(right) ? "+" : " "
        rows.append((sign, sign == "+" ? after[right] : before[left]))
        if sign != "+" { left += 1 }
        if sign != "-" { right += 1 }
    }
    let shown = rows.indices.filter { index in
        rows[(index - 2..<index + 3).clamped(to: rows.indices)].contains { $0.sign != " " }
    }
    return shown.enumerated().flatMap { position, index -> [Text] in
        let (sign, line) = rows[index]
        let style: Style = sign == "+" ? .literal : sign == "-" ? .bad : .faint
        let gap = position > 0 && shown[position - 1] < index - 1 ? [Text("  ...", .faint)] : []
        return gap + Text(line, style).wrapped(to: layout.width - 1, first: Text(sign + " ", style))
    }
}
