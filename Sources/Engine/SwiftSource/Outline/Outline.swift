import Messages
import SwiftSyntax

/// What a file declares, as plain values. Every branch of an `#if` counts, and broken code gives what can be made out.
package struct Outline: Sendable {
    /// Every type and extension, the outer ones first. Protocols and types inside functions are not among them.
    package let types: [TypeDeclaration]
    /// The functions, variables and type aliases that belong to no type.
    package let globals: [Member]
    package let imports: [Import]

    /// The source that the positions refer to, with no characters from a web page in its code.
    package let text: String
    let lines: LineTable
    let topLevelCode: TopLevelCode
    /// What the whole file calls and mentions.
    let code: Code
    let constructs: Constructs

    /// Whether the file has XCTest or Swift Testing tests.
    package var holdsTests: Bool {
        types.contains { $0.superclass == "XCTestCase" }
            || imports.contains { testingModules.contains($0.module) }
                && hasTestAttribute
    }

    /// Whether a function is marked as one of Swift Testing's tests.
    var hasTestAttribute: Bool { (types.flatMap(\.members) + globals).contains { $0.annotations.contains("@Test") } }

    /// Whether the file only declares things: it has no tests, no top-level code and no `@main`.
    package var isLibrary: Bool {
        !holdsTests && topLevelCode.isEmpty && !types.contains { $0.annotations.contains("@main") }
    }

    /// Whether the file declares something that other files mention and lack, or extends one of their types.
    package func supplies(_ others: [Outline]) -> Bool {
        let declared = Set(others.flatMap(\.declaredNames))
        let wanted = Set(others.flatMap(\.code.words)).subtracting(declared)
        let extensions = types.filter { $0.kind == .extension }
        return declaredNames.contains(where: wanted.contains) || extensions.contains { declared.contains($0.name) }
            || extensions.flatMap(\.members).contains { wanted.contains($0.name) }
    }

    private var declaredNames: [String] {
        types.filter { $0.kind != .extension && !$0.path.contains(".") && !$0.annotations.isPrivate }.map(\.name)
            + globals.filter { !$0.annotations.isPrivate }.map(\.name) + Array(constructs.protocols)
    }

    /// Parses a file. `name` is for the message, if it cannot be parsed.
    package init(_ source: String, name: String) throws(Failure) {
        self = try read(source, name: name) { Outline($0, text: $1) }
    }

    private init(_ file: SourceFileSyntax, text: String) {
        let items = ListItem.all(in: file.statements)
        let lines = LineTable(text)
        self.text = text
        self.lines = lines
        types = TypeDeclaration.all(among: items, lines: lines)
        globals = items.flatMap { Member.all(declaredBy: $0.node, lines: lines) }
        imports = items.compactMap(Import.init)
        topLevelCode = TopLevelCode(items)
        code = Code(file)
        constructs = Constructs(reading: file)
    }
}

/// An `import` declaration.
package struct Import: Sendable {
    /// The module's name, which is `UIKit` for `import class UIKit.UIView` too.
    package let module: String
    let isTestable: Bool
    /// The declaration's tokens, with the semicolon after it, if there is one.
    let tokens: TokenRanges

    init?(_ item: ListItem) {
        guard let module = item.node.as(ImportDeclSyntax.self)?.path.first else { return nil }
        self.module = module.name.name
        isTestable = Annotations(of: item.node).contains("@testable")
        tokens = item.node.tokenRanges + (item.semicolon?.tokenRanges ?? [])
    }
}
