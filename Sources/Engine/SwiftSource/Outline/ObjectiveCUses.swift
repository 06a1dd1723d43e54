import SwiftSyntax

// The places where code leans on Objective-C, with the positions that the adapter needs in order to rewrite them.

/// An attribute with no argument but an Objective-C name, such as `@main` or `@objc(isDone)`.
struct AttributeUse: Sendable {
    /// The attribute's name, with its `@`.
    let name: String
    let tokens: TokenRanges

    init?(_ attribute: AttributeSyntax) {
        let hasOtherArguments = attribute.arguments?.is(ObjCSelectorPieceListSyntax.self) == false
        guard !hasOtherArguments else { return nil }
        name = attribute.nameWithAtSign
        tokens = attribute.tokenRanges
    }
}

/// A use of `#keyPath`, as in `#keyPath(Job.state)`.
struct KeyPathMacro: Sendable {
    /// What stands between the parentheses.
    let path: String
    let tokens: TokenRanges

    init?(_ macro: MacroExpansionExprSyntax) {
        guard macro.macroName.text == "keyPath", let path = dottedName(macro.arguments.writtenTokens),
            let close = macro.rightParen, close.presence == .present
        else { return nil }
        self.path = path
        tokens = macro.writtenTokens.prefix { $0.position <= close.position }.map(\.byteRange)
    }
}

/// A use of `#selector`, as in `#selector(finish)`.
struct SelectorMacro: Sendable {
    /// The `#` and the word after it.
    let nameTokens: TokenRanges
    /// The first token of the method's name, or of what it belongs to.
    let firstToken: Range<Int>
    let beginsWithSelf: Bool
    /// Whether the selector says what the method belongs to, as `Job.finish` does.
    let isQualified: Bool

    init?(_ macro: MacroExpansionExprSyntax) {
        guard macro.macroName.text == "selector",
            let first = macro.arguments.first?.expression.firstToken(viewMode: .sourceAccurate)
        else { return nil }
        nameTokens = [macro.pound.byteRange, macro.macroName.byteRange]
        firstToken = first.byteRange
        beginsWithSelf = first.tokenKind == .keyword(.self)
        let next = first.nextToken(viewMode: .sourceAccurate)?.tokenKind
        isQualified = next == .period || next == .leftAngle
    }
}

/// A call of one of the methods of key-value observing.
struct KeyValueCall: Sendable {
    enum Method: String {
        case willChangeValue, didChangeValue, observe, addObserver, removeObserver
    }

    /// How many tokens of the first argument are searched for a key. A key takes few, and an argument may hold any
    /// amount of code.
    private static let mostTokensInKey = 32

    let method: Method
    let labels: [String?]
    /// The position after the opening parenthesis.
    let argumentsStart: Int
    /// The first argument without its backslash, if it is a key path of names alone: `.state` or `Job.state`.
    let keyPath: String?
    /// The label and the value of the first argument, if `keyPath` is not nil.
    let keyPathTokens: TokenRanges
    /// The names and strings in the first argument.
    let mentions: Set<String>

    init?(_ call: FunctionCallExprSyntax, named name: String) {
        guard let method = Method(rawValue: name), let open = call.leftParen else { return nil }
        self.method = method
        labels = call.arguments.map { $0.label?.text }
        argumentsStart = open.byteRange.upperBound

        let first = call.arguments.first
        mentions = Set(first?.expression.writtenTokens.prefix(Self.mostTokensInKey).map(\.name) ?? [])
        keyPath = first?.expression.as(KeyPathExprSyntax.self).flatMap { dottedName($0.writtenTokens.dropFirst()) }
        if let first, keyPath != nil {
            keyPathTokens = first.writtenTokens.filter { $0.tokenKind != .comma }.map(\.byteRange)
        } else {
            keyPathTokens = []
        }
    }
}

/// The tokens joined, if they are names and dots and nothing else. The `?` of an optional chain is left out.
private func dottedName(_ tokens: some Sequence<TokenSyntax>) -> String? {
    var name = ""
    for token in tokens {
        if token.tokenKind == .postfixQuestionMark { continue }
        guard token.isWord || token.tokenKind == .period else { return nil }
        name += token.text
    }
    return name.isEmpty ? nil : name
}
