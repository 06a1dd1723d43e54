import Foundation
import Trace

/// A question that is asked before a run and marked against it.
package struct Prediction: Sendable {
    package struct Option: Sendable {
        package var text: Prose
        package var reason: Prose
        package let condition: Condition
        /// Legal, though a given run may not show it.
        package let isLuck: Bool
    }

    package struct Item: Sendable {
        package var text: Prose
        let mark: Mark
    }

    package struct Guarantee: Sendable {
        /// Indices of items, each of which comes before the next.
        package let chain: [Int]
        package var reason: Prose

        func isKept(by order: [Int]) -> Bool {
            let positions = chain.compactMap(order.firstIndex)
            return positions.count == chain.count && zip(positions, positions.dropFirst()).allSatisfy(<)
        }
    }

    package enum Form: Sendable {
        case choice([Option])
        case order([Item], [Guarantee])
    }

    package var question: Prose
    package var form: Form
    package let line: Int

    /// The options or the items.
    package var texts: [Prose] {
        switch form {
        case .choice(let options): options.map(\.text)
        case .order(let items, _): items.map(\.text)
        }
    }

    /// Options have letters, and the items of an order have numbers.
    package func label(_ index: Int) -> String {
        if case .choice = form { String(UnicodeScalar(UInt8(ascii: "a") + UInt8(index % 26))) } else { "\(index + 1)" }
    }

    private var count: Int { texts.count }

    /// Reads an answer as people type it: `B`, `b)`, `2`, or for an order `2 1 3`, `2,1,3`, `2 -> 1 -> 3`, `213`.
    /// Gives indices, or nil if it is not a whole answer.
    package func answer(from typed: String) -> [Int]? {
        let characters = typed.precomposedStringWithCompatibilityMapping.lowercased()
            .filter { $0.isLetter || $0.isNumber }
        let indices = characters.compactMap { character -> Int? in
            character.wholeNumberValue.map { $0 - 1 } ?? character.asciiValue.map { Int($0) - Int(UInt8(ascii: "a")) }
        }
        guard indices.count == characters.count, indices.allSatisfy((0..<count).contains) else { return nil }
        if case .choice = form { return indices.count == 1 ? indices : nil }
        return indices.count == count && Set(indices).count == count ? indices : nil
    }

    /// `answer` is nil when the learner made no guess.
    package func mark(_ answer: [Int]?, against trace: Trace) -> Marking {
        switch form {
        case .choice(let options):
            let held = options.indices.filter { options[$0].condition.holds(in: trace) }
            guard let chosen = answer?.first else {
                return Marking(verdict: .unanswered, happened: held, reason: held.first.map { options[$0].reason })
            }
            let isLuck = options[chosen].isLuck && held.contains { options[$0].isLuck }
            let verdict: Marking.Verdict = held.contains(chosen) ? .right : isLuck ? .legal : .wrong
            return Marking(
                verdict: verdict, happened: held, chosen: answer, reason: options[chosen].reason, isLuck: isLuck)
        case .order(let items, let guarantees):
            let seen = items.indices.compactMap { index in items[index].mark.position(in: trace).map { (index, $0) } }
            let happened = seen.sorted { $0.1 < $1.1 }.map(\.0)
            let broken = answer.flatMap { answer in guarantees.first { !$0.isKept(by: answer) } }
            let verdict: Marking.Verdict =
                answer == nil ? .unanswered : answer == happened ? .right : broken == nil ? .legal : .wrong
            let pairs = guarantees.flatMap { zip($0.chain, $0.chain.dropFirst()) }
            let luck = zip(happened, happened.dropFirst()).filter { pair in !pairs.contains { $0 == pair } }
            return Marking(
                verdict: verdict, happened: happened, chosen: answer, reason: verdict == .wrong ? broken?.reason : nil,
                isLuck: !luck.isEmpty, luckyPairs: luck.map { [$0, $1] })
        }
    }

    /// For an author: why the options did not hold, or which items never came.
    package func shortfalls(in trace: Trace) -> [String] {
        switch form {
        case .choice(let options): options.compactMap { $0.condition.shortfall(in: trace) }
        case .order(let items, _): items.compactMap { $0.mark.absence(in: trace) }
        }
    }

    /// Whether a real run bears the question out: one option held, or every item came in a legal order.
    package func agrees(with trace: Trace) -> Bool {
        let happened = mark(nil, against: trace).happened
        switch form {
        case .choice: return happened.count == 1
        case .order(let items, let guarantees):
            return happened.count == items.count && guarantees.allSatisfy { $0.isKept(by: happened) }
        }
    }
}

package struct Marking: Sendable, Equatable {
    package enum Verdict: Sendable {
        case right, wrong, unanswered
        /// Not what happened this time, but it could have.
        case legal
    }

    package var verdict: Verdict
    /// The options that held, or the items in the order that they came.
    package var happened: [Int]
    package var chosen: [Int]?
    package var reason: Prose?
    package var isLuck: Bool = false
    /// Neighbours in the order that nothing guarantees.
    package var luckyPairs: [[Int]] = []
}
