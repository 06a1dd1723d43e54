import Messages
import SwiftSource
import Trace

/// A subclass of `Operation` as its source declares it, with what it inherits from the program's other classes.
struct BaseClass {
    struct Member {
        let item: Item
        let outline: Outline
        let owner: String

        var name: String { item.name }
        var signature: Signature? { Signature(of: item, in: outline) }
        var isHidden: Bool { !Set(item.preamble).isDisjoint(with: ["private", "fileprivate"]) && !hasHiddenSetter }
        var hasHiddenSetter: Bool { item.preamble.contains("(set)") && !item.preamble.contains("internal") }
        var bodyWords: [String] { item.body.map { $0.map { outline[$0] } } ?? [] }

        /// The names that its body calls on `self`.
        var calls: [String] {
            (item.body ?? 0..<0).filter { index in
                ["(", "{"].contains(outline[index + 1])
                    && (outline[index - 1] != "." || outline[index - 2].lowercased().hasSuffix("self")
                        || outline[index - 2] == "?")
            }.map { outline[$0] }
        }

        /// A variable's written type.
        var type: TypeText? {
            guard outline[item.head + 2] == ":" else { return nil }
            let end = outline.shallow(item.tokens(after: 3)).first { ["=", "{"].contains(outline[$0]) }
            return TypeText(outline.text(item.tokens(after: 3).prefix { $0 != end }))
        }
    }

    let name: String
    let isFinal: Bool
    /// Each generic parameter, and a type to stand in for it.
    let generics: [(name: String, standIn: String)]
    /// Its own first.
    let members: [Member]
    let aliases: [String: TypeText]
    let enumCases: [String: [String]]

    var specialised: String { generics.isEmpty ? name : "\(name)<\(generics.map(\.standIn).joined(separator: ", "))>" }

    init(named wanted: String?, in sources: [SourceFile]) throws(Failure) {
        let scopes = sources.map { Outline($0.text) }.flatMap { outline in
            outline.scopes.map { (scope: $0, outline: outline) }
        }
        let classes = scopes.filter { $0.scope.item.keyword == "class" }
        func lineage(of path: String) -> [String]? {
            var paths = [path]
            while paths.count < 20, let last = classes.first(where: { $0.scope.path == paths.last }),
                let parent = last.outline.superclass(of: last.scope.item)?.name
            {
                let isOwn = classes.contains { $0.scope.path == parent } && !paths.contains(parent)
                if !isOwn { return parent.hasSuffix("Operation") ? paths : nil }
                paths.append(parent)
            }
            return nil
        }
        func members(of path: String) -> [Member] {
            scopes.filter { $0.scope.path == path }.flatMap { scope, outline in
                scope.members.filter { !$0.isStatic }.map { Member(item: $0, outline: outline, owner: path) }
            }
        }
        let operations = classes.map(\.scope.path).filter { lineage(of: $0) != nil }
        let asynchronous = operations.first { members(of: $0).contains { $0.name == "isFinished" } }
        guard let name = wanted ?? asynchronous ?? operations.first, let paths = lineage(of: name),
            let (scope, outline) = classes.first(where: { $0.scope.path == name })
        else {
            throw Failure(
                wanted.map { tr("There is no subclass of Operation named \($0).") }
                    ?? tr("There is no subclass of Operation here."),
                fix: operations.isEmpty
                    ? tr("Give the file that defines your base class.")
                    : tr("Write one like these: \(list(operations))"))
        }
        self.name = name
        isFinal = scope.item.preamble.contains("final")
        self.members = paths.flatMap(members)

        let header =
            scope.item.tokens(after: 2).prefix {
                $0 < outline.superclass(of: scope.item)?.range.lowerBound ?? scope.body.lowerBound
            }
        let parameters =
            outline[header.lowerBound] == "<" && header.count > 3
            ? outline.commaSeparated(header.lowerBound + 1..<header.upperBound - 2) : []
        generics = parameters.map { range in
            let name = outline[range.lowerBound]
            let isError =
                outline.text(range).contains("Error")
                || outline.text(header.lowerBound..<scope.body.lowerBound).contains("\(name): Error")
            return (name, isError ? "CheckFailure" : "Int")
        }
        let items =
            scopes.flatMap { scope, outline in scope.members.map { ($0, outline) } }
            + sources.map { Outline($0.text) }.flatMap { outline in outline.items().map { ($0, outline) } }
        aliases = items.filter { $0.keyword == "typealias" && $1[$0.head + 2] == "=" }.reduce(into: [:]) {
            aliases, alias in
            aliases[alias.0.name] = TypeText(alias.1.text(alias.0.tokens(after: 3)))
        }
        enumCases = scopes.filter { $0.scope.item.keyword == "enum" }.reduce(into: [:]) { cases, entry in
            cases[entry.scope.item.name] = entry.scope.members.filter { $0.keyword == "case" }.flatMap { item in
                entry.outline.commaSeparated(item.tokens(after: 1)).map { entry.outline[$0.lowerBound] }
            }
        }
    }

    func method(_ name: String) -> Member? { members.first { $0.item.keyword == "func" && $0.name == name } }

    /// The type with aliases followed.
    func resolve(_ type: TypeText) -> TypeText {
        aliases[String(type.bare.split(separator: ".").last ?? "").filter { $0 != "?" && $0 != "!" }] ?? type
    }

    /// Generic parameters swapped for their stand-ins.
    func concrete(_ text: String) -> String {
        tokenize(text).map { token in generics.first { $0.name == token.text }?.standIn ?? token.text }.joined()
    }

    /// An expression of this type, where an obvious one exists.
    func sample(of type: TypeText) -> String? {
        let text = concrete(resolve(type).bare)
        if type.bare.hasSuffix("?") || text.hasSuffix("?") || text.hasSuffix("!") { return "nil" }
        if let function = resolve(type).function {
            return
                "{ \(function.parameters.isEmpty ? "" : function.parameters.map { _ in "_" }.joined(separator: ", ") + " in") }"
        }
        if text.hasPrefix("[") { return text.contains(":") ? "[:]" : "[]" }
        if text.hasPrefix("Result<") || text.hasPrefix("Swift.Result<") {
            let success = text.drop { $0 != "<" }.dropFirst().prefix { $0 != "," }
            return sample(of: TypeText(String(success))).map { ".success(\($0))" }
        }
        return [
            "Int": "0", "Double": "1000", "TimeInterval": "1000", "String": "\"\"", "Bool": "true", "Void": "()",
            "()": "()",
            "Any": "0", "Data": "Data()", "Error": "CheckFailure()", "any Error": "CheckFailure()",
            "CheckFailure": "CheckFailure()", "DispatchQueue": "DispatchQueue.global()", "UUID": "UUID()",
        ][text]
    }

    /// Arguments for the parameters that have no default. `given` supplies one by position.
    func arguments(for signature: Signature, given: [Int: String] = [:]) -> String? {
        var arguments: [String] = []
        for (index, parameter) in signature.parameters.enumerated() where !parameter.hasDefault || given[index] != nil {
            guard let value = given[index] ?? sample(of: parameter.type) else { return nil }
            arguments.append((parameter.label.map { $0 + ": " } ?? "") + value)
        }
        return arguments.joined(separator: ", ")
    }
}
