import CMark
import Messages

// The part of the lesson parser that reads predictions.
extension LessonParser {
    /// How many items a prediction may have. An answer names each item by one digit, so nine is the most.
    private static let itemCounts = 2...9

    /// Reads the question and the lists below a `predict choice` or `predict order` comment.
    mutating func prediction(form: String) throws(Failure) -> Prediction {
        let commentLine = line
        guard ["choice", "order"].contains(form) else {
            throw .invalid(form, for: "predict", examples: ["choice", "order"])
        }
        guard let question = next(), question.type == CMARK_NODE_PARAGRAPH else {
            throw Failure(tr("The prediction has no question."), fix: tr("Write a paragraph below the comment."))
        }
        let entries = try list()
        guard Self.itemCounts.contains(entries.count) else {
            throw Failure(
                tr("This prediction has too few or too many items. It needs 2 to 9."), fix: tr("Add or remove some."))
        }
        let answers = form == "choice" ? .choice(try options(entries)) : try order(entries)
        return Prediction(question: question.prose, form: answers, line: commentLine)
    }

    /// Reads the options of a choice, each with its `if` or `maybe` condition and its reason.
    private mutating func options(_ entries: [ListEntry]) throws(Failure) -> [Prediction.Option] {
        try entries.map { entry throws(Failure) in
            line = entry.line
            let word = entry.comment.prefix { $0 != " " }
            guard word == "if" || word == "maybe", let reason = entry.quote else {
                throw Failure(
                    tr("The option lacks its condition or its reason."),
                    fix: tr("End it with <!-- if CONDITION -->, and put a > quote below it."))
            }
            return Prediction.Option(
                text: entry.text, reason: reason, condition: try Condition(entry.comment.dropFirst(word.count).trimmed),
                isNondeterministic: word == "maybe")
        }
    }

    /// Reads the items of an order, and then the list of guarantees below them.
    private mutating func order(_ entries: [ListEntry]) throws(Failure) -> Prediction.Form {
        let items = try entries.map { entry throws(Failure) in
            line = entry.line
            guard let mark = entry.comment.removingPrefix("is ") else {
                throw Failure(tr("The item has no mark."), fix: tr("End it with <!-- is MARK -->."))
            }
            var parser = try ConditionParser(mark)
            return Prediction.Item(text: entry.text, mark: try parser.onlyMark())
        }
        guard next()?.comment == "guaranteed" else {
            throw Failure(
                tr("The order has no guarantees."), fix: tr("Put <!-- guaranteed --> and a list below its items."))
        }
        let guarantees = try list().map { entry throws(Failure) in
            line = entry.line
            // Items are numbered from 1. The subtraction wraps, so that no number in the file can crash it.
            let chain = entry.comment.split(separator: "<").map { (Int($0.trimmed) ?? 0) &- 1 }
            guard chain.count > 1, chain.allSatisfy(items.indices.contains) else {
                throw Failure(
                    tr("The guarantee names no pair of items."), fix: tr("End it with one like <!-- 2 < 1 -->."))
            }
            return Prediction.Guarantee(chain: chain, reason: entry.text)
        }
        return .order(items, guarantees)
    }
}
