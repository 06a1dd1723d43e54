/// The parameters and effects of a function or an initializer.
package struct Signature {
    package struct Parameter {
        /// Nil for `_`.
        package let label: String?
        package let type: TypeText
        package let hasDefault: Bool
    }

    package let parameters: [Parameter]
    /// What stands between the parameters and the body, such as `async throws -> Int`.
    package let effects: String

    package init?(of item: Item, in outline: Outline) {
        let end = item.body.map { $0.lowerBound - 1 } ?? item.range.upperBound
        guard let open = (item.head..<end).first(where: { outline[$0] == "(" }), outline.end(of: open) > open,
            outline.end(of: open) < end
        else { return nil }
        parameters = outline.commaSeparated(open + 1..<outline.end(of: open)).compactMap { range in
            guard let colon = range.first(where: { outline[$0] == ":" }) else { return nil }
            let equals = outline.shallow(colon..<range.upperBound).first { outline[$0] == "=" }
            return Parameter(
                label: outline[range.lowerBound] == "_" ? nil : outline[range.lowerBound],
                type: TypeText(outline.text(colon + 1..<(equals ?? range.upperBound))), hasDefault: equals != nil)
        }
        effects = outline.text(outline.end(of: open) + 1..<end)
    }
}

/// A type as it is written.
package struct TypeText {
    package let text: String

    package init(_ text: String) { self.text = text }

    /// Without attributes such as `@escaping`.
    package var bare: String {
        let outline = Outline(text)
        return outline.text(
            outline.code.prefix { $0.kind == .attribute || $0.text == "sending" }.count..<outline.code.count)
    }

    /// Its parameters' types, if it is a function type or an optional one.
    package var function: (parameters: [TypeText], isAsync: Bool)? {
        let outline = Outline(bare)
        let close = outline.end(of: 0)
        guard outline[0] == "(", close > 0 else { return nil }
        let rest = close + 1..<outline.code.count
        guard rest.contains(where: { outline[$0] == "-" }) else { return TypeText(outline.text(1..<close)).function }
        let parameters = outline.commaSeparated(1..<close).map { range in
            let colon = outline.shallow(range).first { outline[$0] == ":" }
            return TypeText(outline.text((colon.map { $0 + 1 } ?? range.lowerBound)..<range.upperBound))
        }
        return (parameters.filter { $0.text != "Void" }, outline[close + 1] == "async")
    }
}
