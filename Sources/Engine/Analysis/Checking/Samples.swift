import SwiftSource

/// Makes up Swift expressions for the types that a base class asks for.
struct Samples {
    /// Aliases can lead round in a circle, so no type is followed further than this.
    private static let mostSteps = 10
    /// One alias can serve any number of parameters, so without a limit their samples could fill the memory.
    private static let mostClosureParameters = 16

    private static let valuesByTypeName: [String: String] = [
        "Int": "0", "Double": "1000", "TimeInterval": "1000", "String": "\"\"", "Bool": "true", "Void": "()",
        "Any": "0", "Data": "Data()", "Error": "CheckFailure()", "CheckFailure": "CheckFailure()",
        "DispatchQueue": "DispatchQueue.global()", "UUID": "UUID()",
    ]

    /// The type that takes the place of each generic parameter.
    private var standIns: [String: String] = [:]
    private var aliases: [String: WrittenType] = [:]

    /// `declarations` are searched for type aliases.
    init(genericParameters: [TypeDeclaration.GenericParameter], declarations: [Member]) {
        for parameter in genericParameters { standIns[parameter.name] = Self.standIn(for: parameter) }
        for alias in declarations where alias.kind == .typeAlias { aliases[alias.name] = alias.type }
    }

    /// A type that is likely to meet the parameter's constraints. Resources/scenarios.swift defines `CheckFailure`.
    static func standIn(for parameter: TypeDeclaration.GenericParameter) -> String {
        let words = parameter.constraints.flatMap(\.spelling.parts)
        return words.contains { $0.hasSuffix("Error") } ? "CheckFailure" : "Int"
    }

    /// The code with generic parameters swapped for their stand-ins.
    func concrete(_ spelling: Spelling) -> String { spelling.text(replacing: standIns) }

    /// The closure that a type stands for, if it is one or an optional one.
    func closure(_ type: WrittenType) -> WrittenType.Function? {
        var form = resolved(type)
        if case .optional(let wrapped) = form { form = resolved(wrapped) }
        guard case .function(let function) = form else { return nil }
        return function
    }

    func isOptional(_ type: WrittenType) -> Bool {
        guard case .optional = resolved(type) else { return false }
        return true
    }

    /// An expression of this type, where an obvious one exists.
    func value(of type: WrittenType) -> String? { value(of: type, stepsLeft: Self.mostSteps) }

    /// A statement that returns a value of this type, or nothing if none is needed or none is obvious.
    func returnStatement(for type: WrittenType?) -> String {
        guard let type, type.name != "Void", let value = value(of: type) else { return "" }
        return "return \(value)"
    }

    /// Arguments for the parameters that need one. `given` supplies some by position.
    func arguments(for signature: Signature, given: [Int: String] = [:]) -> String? {
        var arguments: [String] = []
        for (index, parameter) in signature.parameters.enumerated() {
            let canBeOmitted = parameter.hasDefault || parameter.isVariadic
            if canBeOmitted, given[index] == nil { continue }
            guard let value = given[index] ?? value(of: parameter.type) else { return nil }
            arguments.append(parameter.label.map { "\($0): \(value)" } ?? value)
        }
        return arguments.joined(separator: ", ")
    }

    private func value(of type: WrittenType, stepsLeft: Int) -> String? {
        guard stepsLeft > 0 else { return nil }
        switch resolved(type) {
        case .optional: return "nil"
        case .array: return "[]"
        case .dictionary: return "[:]"
        case .other: return nil
        case .function(let function):
            guard function.parameters.count <= Self.mostClosureParameters else { return nil }
            let ignored = function.parameters.map { _ in "_" }.joined(separator: ", ")
            let result = function.result.name == "Void" ? nil : value(of: function.result, stepsLeft: stepsLeft - 1)
            let parts = ["{", ignored.isEmpty ? nil : "\(ignored) in", result, "}"]
            return parts.compactMap { $0 }.joined(separator: " ")
        case .named("Result", let arguments), .named("Swift.Result", let arguments):
            return arguments.first.flatMap { value(of: $0, stepsLeft: stepsLeft - 1) }.map { ".success(\($0))" }
        case .named(let name, _):
            return Self.valuesByTypeName[standIns[name] ?? name]
        }
    }

    /// The form of a type with aliases followed. An alias is known by its last name, whichever type it is in.
    private func resolved(_ type: WrittenType) -> WrittenType.Form {
        var type = type
        for _ in 0..<Self.mostSteps {
            guard let name = type.name, standIns[name] == nil, let lastName = name.split(separator: ".").last,
                let target = aliases[String(lastName)]
            else { break }
            type = target
        }
        return type.form
    }
}
