import Diagnosis
import Messages
import Trace

struct ConditionParser {
    private let text: String
    /// A quoted word keeps its opening quote.
    private var words: ArraySlice<String> = []

    init(_ text: String) throws(Failure) {
        self.text = text
        let pieces = text.split(separator: "\"", omittingEmptySubsequences: false)
        for (index, piece) in pieces.enumerated() {
            words +=
                index.isMultiple(of: 2) ? piece.split(whereSeparator: \.isWhitespace).map(String.init) : ["\"" + piece]
        }
        if pieces.count.isMultiple(of: 2) { throw expected("\"") }
    }

    mutating func clauses() throws(Failure) -> [Condition.Clause] {
        var clauses: [Condition.Clause] = []
        repeat { clauses.append(Condition.Clause(isNegated: take("not"), test: try test())) } while take("and")
        guard words.isEmpty else { throw expected("and") }
        return clauses
    }

    mutating func onlyMark() throws(Failure) -> Mark {
        let mark = try mark()
        guard words.isEmpty else { throw expected("-->") }
        return mark
    }

    private mutating func test() throws(Failure) -> Condition.Test {
        if take("count") { return .count(try mark(), try comparison()) }
        if take("time") { return .time(try mark(), try comparison()) }
        if take("thread") {
            let mark = try mark()
            guard take("="), take("main") else { throw expected("= main") }
            return .onMainThread(mark)
        }
        if take("outcome") { return .outcome(try word(among: Outcome.allCases, spelt: \.rawValue)) }
        if take("finding") { return .finding(try word(among: FindingKind.all, spelt: \.code).code) }
        var marks = [try mark()]
        while take("<") { marks.append(try mark()) }
        return .order(marks)
    }

    private mutating func mark() throws(Failure) -> Mark {
        let isLast = take("last")
        if let word = words.first, word.hasPrefix("\"") {
            words.removeFirst()
            return Mark(isLast: isLast, op: nil, subject: .printed(String(word.dropFirst())))
        }
        let verbs = ["will", "did", "start", "cancel"]
        let op = verbs.contains(words.first ?? "") ? nil : words.popFirst()
        if take("start") { return Mark(isLast: isLast, op: op, subject: .call(.start)) }
        if take("cancel") { return Mark(isLast: isLast, op: op, subject: .call(.cancel)) }
        guard let phase = Change.Phase(rawValue: words.first ?? ""), words.count > 1 else {
            throw expected("\"text\", will KEY, did KEY, start, cancel")
        }
        let key = words.dropFirst().first ?? ""
        words.removeFirst(2)
        let value = take("true") ? true : take("false") ? false : nil
        return Mark(isLast: isLast, op: op, subject: .change(phase, key: key, value: value))
    }

    private mutating func comparison() throws(Failure) -> Condition.Comparison {
        guard let sign = words.first, ["<", "=", ">"].contains(sign),
            let bound = words.dropFirst().first.flatMap(Double.init)
        else { throw expected("< 1, = 1, > 1") }
        words.removeFirst(2)
        return Condition.Comparison(sign: sign, bound: bound)
    }

    private mutating func word<Word>(among cases: [Word], spelt spelling: (Word) -> String) throws(Failure) -> Word {
        guard let word = cases.first(where: { spelling($0) == words.first }) else {
            throw expected(cases.map(spelling).joined(separator: ", "))
        }
        words.removeFirst()
        return word
    }

    private mutating func take(_ word: String) -> Bool {
        guard words.first == word else { return false }
        words.removeFirst()
        return true
    }

    private func expected(_ forms: String) -> Failure {
        Failure(
            tr("Cannot read the condition: \(text)"), fix: tr("At \"\(words.first ?? "")\", write one of: \(forms)"))
    }
}
