import Platform

/// The file that keeps what was typed from one start to the next, an input a line.
struct History {
    private static let mostEntries = 500
    private static let longestEntry = 64 << 10
    /// The character that stands for a newline inside an input.
    private static let lineSeparator = "\u{2028}"

    let path: String

    var entries: [String] { ((try? lines()) ?? []).map { $0.replacing(Self.lineSeparator, with: "\n") } }

    /// Appends an entry. A failure to save it is ignored, since that is not worth interrupting a lesson for.
    func add(_ entry: String) {
        guard entry.utf8.count <= Self.longestEntry else { return }
        let line = entry.replacing("\n", with: Self.lineSeparator)
        try? FileLock.holding(path, patience: 1) {
            try Files.write((lines() + [line, ""]).joined(separator: "\n"), to: path, durably: false)
        }
    }

    private func lines() throws -> [String] {
        guard Files.exists(path) else { return [] }
        return try Files.text(at: path).split(separator: "\n").suffix(Self.mostEntries).map(String.init)
    }
}
