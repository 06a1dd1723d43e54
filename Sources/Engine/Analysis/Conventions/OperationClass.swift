import Messages
import SwiftSource
import Trace

/// A subclass of `Operation` as its source declares it, with what it inherits from the program's other classes.
package struct OperationClass: Sendable {
    /// An instance member of the class, of an extension of it, or of a class above it.
    struct Inherited {
        let member: Member
        /// The path of the class that the member belongs to.
        let owner: String
        let file: Int
        /// Whether the member is out of reach for a subclass in another file.
        let isHidden: Bool

        var place: Place { Place(file: file, line: member.line) }
    }

    package let name: String
    /// Where the class is declared.
    let place: Place
    /// The class's own path, and then those of the program's classes above it.
    let lineage: [String]
    let isFinal: Bool
    let isPrivate: Bool
    let isOnMainActor: Bool
    /// The type from outside the program that the topmost class of `lineage` inherits from.
    let root: String
    /// The name with a type for each generic parameter, as in `Job<Int>`.
    let specialised: String
    /// The instance members of the class and of those above it, its own first.
    let members: [Inherited]
    let samples: Samples
    private let methods: [String: [Inherited]]

    /// Reads a class from the declarations and extensions of it and of each class above it, its own first.
    init?(_ declarations: [ClassHierarchy.Located], among outlines: [Outline]) {
        var seen: Set<String> = []
        let classes = declarations.filter { $0.type.kind == .class && seen.insert($0.type.path).inserted }
        let lineage = classes.map(\.type)
        guard let declaration = lineage.first else { return nil }
        name = declaration.path
        self.lineage = lineage.map(\.path)
        place = Place(file: classes[0].file, line: declaration.line)
        isFinal = declaration.annotations.contains("final")
        isPrivate = declaration.annotations.isPrivate
        isOnMainActor = lineage.contains { $0.annotations.contains("@MainActor") }
        root = lineage.last?.superclass ?? ""
        members = declarations.flatMap(Self.instanceMembers)
        methods = Dictionary(grouping: members.filter { $0.member.kind == .function }, by: \.member.name)

        let standIns = declaration.genericParameters.map(Samples.standIn)
        specialised = standIns.isEmpty ? name : "\(name)<\(standIns.joined(separator: ", "))>"
        samples = Samples(for: lineage, among: outlines)
    }

    /// Whether the class overrides `isFinished`, or inherits from one of the program's classes that does.
    var keepsFlags: Bool { declaration(of: "isFinished") != nil }

    /// Whether the class has flags, and nothing that would start an operation.
    package var onlyHoldsFlags: Bool { keepsFlags && method("start") == nil && method("main") == nil }

    /// The nearest member of this name.
    func declaration(of name: String) -> Inherited? { members.first { $0.member.name == name } }

    /// The first method of this name, hidden or not.
    func method(_ name: String) -> Member? { methods[name]?.first?.member }

    /// The methods of this name, overloaded and overridden ones included, the nearest first.
    func methods(named name: String) -> [Inherited] { methods[name] ?? [] }

    /// Whether a subclass in another file can override the first method of this name.
    func canOverride(_ name: String) -> Bool {
        guard let method = methods[name]?.first else { return false }
        return !method.isHidden && !method.member.annotations.contains("final")
    }

    /// The members of a kind that a subclass in another file can use.
    func visible(_ kind: Member.Kind) -> [Member] {
        members.filter { $0.member.kind == kind && !$0.isHidden }.map(\.member)
    }

    private static func instanceMembers(of located: ClassHierarchy.Located) -> [Inherited] {
        let type = located.type
        let isHiddenExtension = type.kind == .extension && type.annotations.isPrivate
        return type.members.filter { !$0.isStatic }.map { member in
            Inherited(
                member: member, owner: type.path, file: located.file,
                isHidden: isHiddenExtension || member.annotations.isPrivate)
        }
    }
}

extension Failure {
    package static func noOperation(named name: String, among operations: [String]) -> Failure {
        let cause = tr("There is no subclass of Operation named \(name).")
        if operations.isEmpty { return Failure(cause, fix: tr("Give the file that defines your base class.")) }
        return Failure(
            cause, typed: name, known: operations, otherwise: tr("Write one like these: \(list(operations))"))
    }
}
