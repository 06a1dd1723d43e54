import SwiftSyntax

/// What an app is being built for, as far as an `#if` can ask.
struct BuildConfiguration {
    /// The branch of an `#if` that a build takes.
    enum Choice: Equatable {
        /// The index of the branch, or nil for none.
        case decided(Int?)
        /// The branch depends on the compiler, such as on its version.
        case open
    }

    /// One question in a condition: a flag such as `DEBUG`, or a call such as `os(iOS)`.
    enum Test {
        case flag(String)
        case call(String, argument: String)

        init?(_ expression: ExprSyntax) {
            if let name = expression.as(DeclReferenceExprSyntax.self) {
                self = .flag(name.baseName.text)
            } else if let call = expression.as(FunctionCallExprSyntax.self) {
                let argument = call.arguments.first?.firstToken(viewMode: .sourceAccurate)
                self = .call(call.calledExpression.trimmedDescription, argument: argument?.text ?? "")
            } else {
                return nil
            }
        }
    }

    static let iPhoneDebug: BuildConfiguration = BuildConfiguration(system: "iOS", isDebug: true)
    static let otherDarwinBuilds: [BuildConfiguration] = [
        BuildConfiguration(system: "iOS", isDebug: false), BuildConfiguration(system: "macOS", isDebug: true),
    ]
    static let linux: BuildConfiguration = BuildConfiguration(system: "Linux", isDebug: true)

    /// The modules that only some systems have. Adapter knows those that all of Apple's have.
    private static let systemsByModule: [String: Set<String>] = [
        "UIKit": ["iOS"], "AppKit": ["macOS"], "Cocoa": ["macOS"], "WatchKit": [], "Glibc": ["Linux"],
        "FoundationNetworking": ["Linux"], "FoundationEssentials": ["Linux"], "FoundationXML": ["Linux"],
    ]

    private let system: String
    private let isDebug: Bool

    private var isDarwin: Bool { system != "Linux" }

    func choice(among clauses: [IfConfigClauseSyntax]) -> Choice {
        for (index, clause) in clauses.enumerated() {
            guard let condition = clause.condition else { return .decided(index) }
            guard let holds = value(of: condition) else { return .open }
            if holds { return .decided(index) }
        }
        return .decided(nil)
    }

    /// This build's answer to a test, or nil for what only the compiler knows.
    func answer(to test: Test) -> Bool? {
        switch test {
        case .flag(let name): name.hasPrefix("$") ? nil : name == "DEBUG" && isDebug
        case .call("os", let name): name == system || name == "OSX" && system == "macOS"
        case .call("canImport", let module): has(module)
        case .call("arch", let name): name == "arm64"
        case .call("targetEnvironment", _): false
        case .call("_runtime", let name): name == (isDarwin ? "_ObjC" : "_Native")
        case .call: nil
        }
    }

    /// Whether a module can be imported. One from outside cannot be had here, and neither an app nor `check` has a test
    /// framework.
    private func has(_ module: String) -> Bool {
        if let systems = Self.systemsByModule[module] { return systems.contains(system) }
        return Adapter.isApples(module: module) ? isDarwin : Slice.toolchainModules.contains(module)
    }

    private func value(of condition: ExprSyntax) -> Bool? {
        if let test = Test(condition) { return answer(to: test) }
        switch condition.as(ExprSyntaxEnum.self) {
        case .booleanLiteralExpr(let literal): return literal.literal.text == "true"
        case .prefixOperatorExpr(let negation): return value(of: negation.expression).map(!)
        case .tupleExpr(let brackets): return brackets.elements.first.flatMap { value(of: $0.expression) }
        case .sequenceExpr(let sequence):
            let alternatives = sequence.elements.split { $0.trimmedDescription == "||" }.map { terms in
                Self.combine(terms.filter { !$0.is(BinaryOperatorExprSyntax.self) }.map(value), settledBy: false)
            }
            return Self.combine(alternatives, settledBy: true)
        default: return nil
        }
    }

    /// Combines the operands of `&&`, which one false value settles, or of `||`, which one true one does, even if
    /// others are unknown.
    private static func combine(_ values: [Bool?], settledBy decisive: Bool) -> Bool? {
        if values.contains(decisive) { return decisive }
        return values.contains(nil) ? nil : !decisive
    }
}
