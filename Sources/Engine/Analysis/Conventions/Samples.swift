import SwiftSource

/// Makes up Swift expressions for the types that a class asks for.
struct Samples {
    /// The most steps for which a type is followed, since aliases can lead round in a circle.
    private static let mostSteps = 10
    /// The most parameters to make up values for. Without a limit, their samples could fill the memory.
    private static let mostParameters = 16

    private static let valuesByTypeName: [String: String] = [
        "Double": "1000", "TimeInterval": "1000", "Bool": "true", "Void": "()", "Any": "0",
        "Data": "Data(checkText.utf8)", "Error": "CheckFailure()", "CheckFailure": "CheckFailure()", "Date": "Date()",
        "NSError": "NSError(domain: \"check\", code: 1)", "DispatchQueue": "DispatchQueue.global()", "UUID": "UUID()",
        "OperationQueue": "Foundation.OperationQueue()", "Operation": "Foundation.Operation()",
        "NSObject": "NSObject()",
        "AnyObject": "NSObject()", "URLRequest": ".init(url: checkAddress)",
        "URLSession": ".shared", "URLSessionConfiguration": ".default", "FileManager": ".default",
        "NotificationCenter": ".default", "JSONDecoder": "JSONDecoder()", "JSONEncoder": "JSONEncoder()",
        "IndexPath": "[0, 0]", "CGSize": ".init(width: 1, height: 1)", "QualityOfService": ".default",
        "DispatchTimeInterval": ".milliseconds(50)", "Duration": ".milliseconds(50)",
    ]
    private static let numberTypes: Set<String> = [
        "Int", "Int32", "Int64", "UInt", "UInt8", "UInt32", "UInt64", "Float", "CGFloat",
    ]
    private static let fileWords = ["file", "path", "folder", "directory", "destination", "local", "output"]

    /// The type that takes the place of each generic parameter.
    private var standIns: [String: String] = [:]
    private var aliases: [String: WrittenType] = [:]
    /// The program's types and their extensions, by their last names.
    private let types: [String: [TypeDeclaration]]
    /// Whether the class's own work will use the values, which must then be ones that it can work with.
    private var areForRealWork = false

    /// Gathers the program's types and aliases. `lineage` is a class and those above it.
    init(for lineage: [TypeDeclaration], among outlines: [Outline]) {
        let declared = outlines.flatMap(\.types)
        types = Dictionary(grouping: declared, by: \.name)
        // The class's own aliases come last, and so replace any others of the same name.
        let members = declared.flatMap(\.members) + outlines.flatMap(\.globals) + lineage.reversed().flatMap(\.members)
        for alias in members where alias.kind == .typeAlias { aliases[alias.name] = alias.type }
        for parameter in lineage.first?.genericParameters ?? [] {
            standIns[parameter.name] = Self.standIn(for: parameter)
            aliases[parameter.name] = nil
        }
        for (child, parent) in zip(lineage, lineage.dropFirst()) {
            guard case .named(_, let arguments) = child.inheritedTypes.first?.form else { continue }
            for (parameter, argument) in zip(parent.genericParameters, arguments) where standIns[parameter.name] == nil
            {
                standIns[parameter.name] = concrete(argument.spelling)
                aliases[parameter.name] = argument
            }
        }
    }

    var forRealWork: Samples {
        var samples = self
        samples.areForRealWork = true
        return samples
    }

    /// The cases of each of the program's enumerations, by its name.
    var enumCases: [String: [String]] {
        types.mapValues { $0.flatMap(\.members).filter { $0.kind == .enumCase }.map(\.name) }
    }

    func members(of typeName: String) -> [Member] { declarations(of: typeName).flatMap(\.members) }

    func unwrapped(_ type: WrittenType) -> WrittenType {
        guard case .optional(let wrapped) = resolved(type) else { return type }
        return wrapped
    }

    /// A type that is likely to meet the parameter's constraints. Resources/scenarios.swift defines `CheckFailure`.
    static func standIn(for parameter: TypeDeclaration.GenericParameter) -> String {
        let words = parameter.constraints.flatMap(\.spelling.parts)
        if words.contains(where: { $0.hasSuffix("Error") }) { return "CheckFailure" }
        return words.contains { $0 == "AnyObject" || $0 == "NSObject" } ? "NSObject" : "Int"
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

    /// An expression of this type that says that the work has failed, where the type can say so.
    func failure(of type: WrittenType) -> String? {
        let type = unwrapped(type)
        if case .named(let name, let arguments) = resolved(type), lastName(name) == "Result" {
            return arguments.last.flatMap(value).map { ".failure(\($0))" }
        }
        if type.name == "Bool" { return "false" }
        return type.name?.hasSuffix("Error") == true ? value(of: type) : nil
    }

    /// A statement that returns a value of this type, or nothing if none is needed or none is obvious.
    func returnStatement(for type: WrittenType?) -> String {
        guard let type, type.name != "Void", let value = value(of: type) else { return "" }
        return "return \(value)"
    }

    /// Arguments for the parameters that need one. `given` supplies some by position.
    func arguments(for signature: Signature, given: [Int: String] = [:]) -> String? {
        arguments(for: signature, given: given, stepsLeft: Self.mostSteps)
    }

    private func arguments(for signature: Signature, given: [Int: String] = [:], stepsLeft: Int) -> String? {
        guard signature.parameters.count <= Self.mostParameters else { return nil }
        var arguments: [String] = []
        for (index, parameter) in signature.parameters.enumerated() {
            let canBeOmitted = parameter.hasDefault || parameter.isVariadic
            if canBeOmitted, given[index] == nil { continue }
            guard let value = given[index] ?? value(of: parameter.type, named: parameter.name, stepsLeft: stepsLeft)
            else { return nil }
            arguments.append(parameter.label.map { "\($0): \(value)" } ?? value)
        }
        return arguments.joined(separator: ", ")
    }

    private func value(of type: WrittenType, named label: String = "", stepsLeft: Int) -> String? {
        guard stepsLeft > 0 else { return nil }
        switch resolved(type) {
        case .optional: return "nil"
        case .array(let element): return list(of: element, named: label, stepsLeft: stepsLeft)
        case .dictionary(let key, let value): return dictionary(from: key, to: value, stepsLeft: stepsLeft)
        case .named("Array", let arguments) where arguments.count == 1,
            .named("Set", let arguments) where arguments.count == 1:
            return list(of: arguments[0], named: label, stepsLeft: stepsLeft)
        case .named("Dictionary", let arguments) where arguments.count == 2:
            return dictionary(from: arguments[0], to: arguments[1], stepsLeft: stepsLeft)
        case .other: return nil
        case .tuple(let elements):
            let values = elements.prefix(Self.mostParameters).compactMap { value(of: $0, stepsLeft: stepsLeft / 2) }
            return values.count == elements.count ? "(\(values.joined(separator: ", ")))" : nil
        case .function(let function):
            guard function.parameters.count <= Self.mostParameters else { return nil }
            let ignored = function.parameters.map { _ in "_" }.joined(separator: ", ")
            let result = function.result.name == "Void" ? nil : value(of: function.result, stepsLeft: stepsLeft - 1)
            let parts = ["{", ignored.isEmpty ? nil : "\(ignored) in", result, "}"]
            return parts.compactMap { $0 }.joined(separator: " ")
        case .named("Result", let arguments), .named("Swift.Result", let arguments):
            guard declarations(of: "Result").allSatisfy({ $0.kind == .extension }) else {
                return value(ofOwnType: "Result", stepsLeft: stepsLeft)
            }
            let success = arguments.first.flatMap { value(of: $0, stepsLeft: stepsLeft - 1) }
            let failure = arguments.last.flatMap { value(of: $0, stepsLeft: stepsLeft - 1) }
            return success.map { ".success(\($0))" } ?? failure.map { ".failure(\($0))" }
        case .named(let written, _):
            let name = standIns[written] ?? written
            return value(ofStandardType: lastName(name), named: label.lowercased())
                ?? value(ofOwnType: name, stepsLeft: stepsLeft)
        }
    }

    /// An array literal, with an element wherever one can be made up, since an empty one could mean "all of them".
    ///
    /// An operation is never made up: as a dependency it would have to be finished, and as a child unfinished.
    private func list(of element: WrittenType, named label: String, stepsLeft: Int) -> String {
        let isOperation = element.name?.hasSuffix("Operation") == true
        return "[\(isOperation ? "" : value(of: element, named: label, stepsLeft: stepsLeft / 2) ?? "")]"
    }

    private func dictionary(from key: WrittenType, to value: WrittenType, stepsLeft: Int) -> String {
        guard let key = self.value(of: key, stepsLeft: stepsLeft / 2),
            let value = self.value(of: value, stepsLeft: stepsLeft / 2)
        else { return "[:]" }
        return "[\(key): \(value)]"
    }

    /// An expression of a standard type. Resources/scenarios.swift defines the texts, addresses and files, none of
    /// which names a place that exists.
    private func value(ofStandardType name: String, named label: String) -> String? {
        if Self.numberTypes.contains(name) { return areForRealWork ? "1" : "0" }
        let isOfFile = Self.fileWords.contains(where: label.contains)
        switch name {
        case "Double" where areForRealWork, "TimeInterval" where areForRealWork:
            return label.contains("timeout") ? "5" : "0.05"
        case "URL": return isOfFile ? "checkFile()" : "checkAddress"
        case "String" where isOfFile: return "checkFile().path"
        case "String": return label.contains("url") ? "checkAddress.absoluteString" : "checkText"
        default: return Self.valuesByTypeName[name]
        }
    }

    /// The first case of an enumeration that can be made, or else a call of an initializer.
    private func value(ofOwnType name: String, stepsLeft: Int) -> String? {
        guard let type = declarations(of: name).first(where: { $0.kind != .extension }) else { return nil }
        // Each member may lead to as many again, so few levels are followed.
        let stepsLeft = stepsLeft / 2
        let members = type.members.filter { !$0.isStatic }
        let cases = members.filter { $0.kind == .enumCase }.lazy.compactMap { enumCase -> String? in
            guard let signature = enumCase.signature else { return ".\(enumCase.name)" }
            return arguments(for: signature, stepsLeft: stepsLeft).map { ".\(enumCase.name)(\($0))" }
        }
        if type.kind == .enum { return cases.first }
        let initializers = members.filter { $0.kind == .initializer }
        if !initializers.isEmpty {
            let usable = initializers.filter { !$0.annotations.isPrivate }.compactMap(\.signature)
            let calls = usable.filter { !$0.canThrow && !$0.isAsync }.lazy.compactMap {
                arguments(for: $0, stepsLeft: stepsLeft)
            }
            let hasShared = type.members.contains { $0.isStatic && $0.name == "shared" }
            return calls.first.map { ".init(\($0))" } ?? (hasShared ? ".shared" : nil)
        }
        let stored = members.filter {
            [.variable, .constant].contains($0.kind) && $0.initialValue == nil && !$0.accessors.contains("get")
        }
        let fields = type.kind == .struct ? stored : []
        let values = fields.prefix(Self.mostParameters).compactMap { field in
            field.type.flatMap { value(of: $0, named: field.name, stepsLeft: stepsLeft) }.map { "\(field.name): \($0)" }
        }
        return values.count == fields.count ? ".init(\(values.joined(separator: ", ")))" : nil
    }

    private func declarations(of path: String) -> [TypeDeclaration] { types[lastName(path)] ?? [] }

    /// The form of a type with aliases followed. An alias is known by its last name, whichever type it is in.
    private func resolved(_ type: WrittenType) -> WrittenType.Form {
        var type = type
        for _ in 0..<Self.mostSteps {
            guard let name = type.name, let target = aliases[lastName(name)] else { break }
            type = target
        }
        return type.form
    }
}
