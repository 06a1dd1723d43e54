import CMark
import Messages

extension LessonParser {
    /// An item of a list: its words, the comment among them, and the quote below them.
    struct Entry {
        let text: Prose
        let comment: String
        let quote: Prose?
        let line: Int
    }

    mutating func prediction(form: String) throws(Failure) -> Prediction {
        let start = line
        guard ["choice", "order"].contains(form) else {
            throw .invalid(form, for: "predict", examples: ["choice", "order"])
        }
        guard let question = next(), question.type == CMARK_NODE_PARAGRAPH else {
            throw Failure(tr("The prediction has no question."), fix: tr("Write a paragraph below the comment."))
        }
        let entries = try list()
        guard (2...9).contains(entries.count) else {
            throw Failure(tr("A prediction has from 2 to 9 items."), fix: tr("Add or remove some."))
        }
        return Prediction(
            question: question.prose, form: form == "choice" ? .choice(try options(entries)) : try order(entries),
            line: start)
    }

    mutating func list() throws(Failure) -> [Entry] {
        guard let list = next(), list.type == CMARK_NODE_LIST else {
            throw Failure(tr("A list should stand here."), fix: tr("See the examples in docs/authors.md."))
        }
        return list.children.map { item in
            Entry(
                text: item.children.first?.prose ?? Prose(pieces: []),
                comment: item.children.first?.inlineComments.first ?? item.children.compactMap(\.comment).first ?? "",
                quote: item.children.first { $0.type == CMARK_NODE_BLOCK_QUOTE }?.prose, line: item.line)
        }
    }

    private mutating func options(_ entries: [Entry]) throws(Failure) -> [Prediction.Option] {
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
                isLuck: word == "maybe")
        }
    }

    private mutating func order(_ entries: [Entry]) throws(Failure) -> Prediction.Form {
        let items = try entries.map { entry throws(Failure) in
            line = entry.line
            guard entry.comment.hasPrefix("is ") else {
                throw Failure(tr("The item has no mark."), fix: tr("End it with <!-- is MARK -->."))
            }
            var parser = try ConditionParser(String(entry.comment.dropFirst(3)))
            return Prediction.Item(text: entry.text, mark: try parser.onlyMark())
        }
        guard next()?.comment == "guaranteed" else {
            throw Failure(
                tr("The order has no guarantees."), fix: tr("Put <!-- guaranteed --> and a list below its items."))
        }
        let guarantees = try list().map { entry throws(Failure) in
            line = entry.line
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
