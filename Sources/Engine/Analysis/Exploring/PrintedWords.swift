import Diagnosis
import Trace

/// What a run printed, as a count of each word. The order of lines and of words within them is left out, and so is
/// whatever may be a time, an address or a thread.
struct PrintedWords {
    let counts: [String: Int]
    /// Whether the program ended itself, and so may have cut its other threads short.
    let didExit: Bool

    init(_ trace: Trace) {
        counts = Self.lines(of: trace).flatMap(\.words).reduce(into: [:]) { $0[$1, default: 0] += 1 }
        didExit = trace.ending.exitStatus != nil
    }

    subscript(word: String) -> Int { counts[word, default: 0] }

    /// Whether this has all of another's words, as it would if the other had only been cut short.
    func includes(_ other: PrintedWords) -> Bool { other.counts.allSatisfy { self[$0.key] >= $0.value } }

    /// The lines that only one of two runs printed, those with this word first.
    static func lines(onlyIn trace: Trace, notIn other: Trace, favouring word: String) -> [Event] {
        var others = lines(of: other).reduce(into: [:]) { $0[$1.words, default: 0] += 1 }
        var withWord: [Event] = []
        var rest: [Event] = []
        for (event, words) in lines(of: trace) {
            others[words, default: 0] -= 1
            guard others[words, default: 0] < 0 else { continue }
            if words.contains(word) { withWord.append(event) } else { rest.append(event) }
        }
        return withWord.isEmpty ? rest : withWord
    }

    private static func lines(of trace: Trace) -> [(event: Event, words: [String])] {
        // Following the run takes time, and only a program that uses a clock needs it.
        let runState = trace.beginning.spans.contains { $0.role == .readsClock } ? RunState() : nil
        return trace.events.compactMap { event in
            runState?.record(event)
            guard case .output(let text, .stdout) = event.kind else { return nil }
            return (event, words(in: text, mayShowTime: runState?.usesClock(at: event) == true))
        }
    }

    private static func words(in line: String, mayShowTime: Bool) -> [String] {
        // A thread's description holds its address and number.
        guard !line.contains("Thread: 0x") else { return [] }
        let words = line.split { !$0.isLetter && !$0.isNumber && $0 != "." && $0 != ":" }.map { word in
            String(word.dropLast(word.last == "." || word.last == ":" ? 1 : 0))
        }
        return words.filter { !$0.isEmpty && !$0.hasPrefix("0x") && !(mayShowTime && $0.first?.isNumber == true) }
    }
}
