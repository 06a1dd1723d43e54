/// The candidate that a mistyped word most likely meant.
package func closest(to word: String, among candidates: [String]) -> String? {
    let typed = Array(word.lowercased().prefix(80))
    if typed.count > 1, let begun = candidates.first(where: { $0.hasPrefix(String(typed)) }) { return begun }
    let scored = candidates.map { (word: $0, distance: editDistance(typed, Array($0.lowercased()))) }
    return scored.filter { $0.distance <= max(1, $0.word.count / 3) }.min { $0.distance < $1.distance }?.word
}

/// How many letters must be added, removed, changed or swapped to turn one word into the other.
private func editDistance(_ left: [Character], _ right: [Character]) -> Int {
    var table = (0...left.count).map { row in (0...right.count).map { max(row, $0) } }
    for row in left.indices {
        for column in right.indices {
            var best = min(table[row][column + 1], table[row + 1][column]) + 1
            best = min(best, table[row][column] + (left[row] == right[column] ? 0 : 1))
            if row > 0, column > 0, left[row] == right[column - 1], left[row - 1] == right[column] {
                best = min(best, table[row - 1][column - 1] + 1)
            }
            table[row + 1][column + 1] = best
        }
    }
    return table[left.count][right.count]
}
