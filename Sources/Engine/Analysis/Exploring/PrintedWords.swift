import Trace

/// What a run printed, as a count of each word. The order of lines and of words within them is left out, and so is
/// whatever looks like a time, an address or a thread.
struct PrintedWords {
    private static let clocks = [
        "Date(", "Date.now", "uptime", "Uptime", "Clock", "clock", "CurrentMediaTime", "GetCurrent",
    ]
    private static let timeUnits: Set<Substring> = [
        "s", "ms", "us", "µs", "ns", "sec", "secs", "second", "seconds", "milliseconds", "초",
    ]

    let counts: [String: Int]
    /// Whether the program ended itself, and so may have cut its other threads short.
    let didExit: Bool

    init(_ trace: Trace) {
        let readsClock = Self.readsClock(trace)
        let words = trace.printed.flatMap { Self.words(in: $0, readsClock: readsClock) }
        counts = words.reduce(into: [:]) { $0[$1, default: 0] += 1 }
        didExit = trace.ending.exitStatus != nil
    }

    subscript(word: String) -> Int { counts[word, default: 0] }

    /// Whether this has all of another's words, as it would if the other had only been cut short.
    func includes(_ other: PrintedWords) -> Bool { other.counts.allSatisfy { self[$0.key] >= $0.value } }

    /// The lines that only one of two runs printed, those with this word first.
    static func lines(onlyIn trace: Trace, notIn other: Trace, favouring word: String) -> [Event] {
        let readsClock = readsClock(trace)
        var others = other.printed.reduce(into: [:]) { $0[words(in: $1, readsClock: readsClock), default: 0] += 1 }
        var withWord: [Event] = []
        var rest: [Event] = []
        for event in trace.events {
            guard case .output(let text, .stdout) = event.kind else { continue }
            let words = words(in: text, readsClock: readsClock)
            others[words, default: 0] -= 1
            guard others[words, default: 0] < 0 else { continue }
            if words.contains(word) { withWord.append(event) } else { rest.append(event) }
        }
        return withWord.isEmpty ? rest : withWord
    }

    private static func readsClock(_ trace: Trace) -> Bool {
        trace.beginning.sources.contains { source in clocks.contains { source.text.contains($0) } }
    }

    private static func words(in line: String, readsClock: Bool) -> [String] {
        // A thread's description holds its address and number.
        guard !line.contains("Thread: 0x") else { return [] }
        let words = line.split { !$0.isLetter && !$0.isNumber && $0 != "." && $0 != ":" }.map { word in
            word.dropLast(word.last == "." || word.last == ":" ? 1 : 0)
        }
        return words.indices.compactMap { index in
            let word = words[index]
            let number = word.prefix { $0.isNumber || $0 == "." || $0 == ":" }
            let unit = number == word ? words.dropFirst(index + 1).first ?? "" : word.dropFirst(number.count)
            let isTime = !number.isEmpty && readsClock && (timeUnits.contains(unit) || !number.allSatisfy(\.isNumber))
            return isTime || word.isEmpty || word.hasPrefix("0x") ? nil : String(word)
        }
    }
}
