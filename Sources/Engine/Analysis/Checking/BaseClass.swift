import Messages
import SwiftSource
import Trace

/// A subclass of `Operation` as its source declares it, with what it inherits from the program's other classes.
struct BaseClass {
    /// An instance member of the class, of an extension of it, or of a class above it.
    struct Inherited {
        let member: Member
        /// The path of the class that it belongs to.
        let owner: String
        /// Whether it is out of reach for a subclass in another file.
        let isHidden: Bool
    }

    let name: String
    let isFinal: Bool
    /// The name with a type for each generic parameter, as in `Job<Int>`.
    let specialised: String
    /// Its own first.
    let members: [Inherited]
    let samples: Samples
    /// The cases of each of the program's enumerations, by its name.
    let enumCases: [String: [String]]
    private let methods: [String: [Inherited]]

    /// With no name, it is the first class that overrides `isFinished`, or else the first operation of any kind.
    init(named wanted: String?, in sources: [SourceFile]) throws(Failure) {
        var outlines: [Outline] = []
        for source in sources { outlines.append(try Outline(source.text, name: source.name)) }
        let types = outlines.flatMap(\.types)
        let hierarchy = ClassHierarchy(types)
        let operations = hierarchy.operations
        let asynchronous = operations.first { Self.declaresIsFinished(hierarchy.declarations(of: $0)) }
        guard let name = wanted ?? asynchronous ?? operations.first, let lineage = hierarchy.lineage(of: name),
            let declaration = lineage.first
        else { throw Self.notFound(wanted, among: operations) }

        self.name = name
        isFinal = declaration.annotations.contains("final")
        members = lineage.flatMap { hierarchy.declarations(of: $0.path) }.flatMap(Self.instanceMembers)
        methods = Dictionary(grouping: members.filter { $0.member.kind == .function }, by: \.member.name)

        let standIns = declaration.genericParameters.map(Samples.standIn)
        specialised = standIns.isEmpty ? name : "\(name)<\(standIns.joined(separator: ", "))>"
        samples = Samples(
            genericParameters: declaration.genericParameters,
            declarations: types.flatMap(\.members) + outlines.flatMap(\.globals))
        enumCases = types.filter { $0.kind == .enum }.reduce(into: [:]) { cases, type in
            cases[type.name] = type.members.filter { $0.kind == .enumCase }.map(\.name)
        }
    }

    /// The first method of this name, hidden or not.
    func method(_ name: String) -> Member? { methods[name]?.first?.member }

    /// Whether a subclass in another file can override the first method of this name.
    func canOverride(_ name: String) -> Bool {
        guard let method = methods[name]?.first else { return false }
        return !method.isHidden && !method.member.annotations.contains("final")
    }

    /// The members of a kind that a subclass in another file can use.
    func visible(_ kind: Member.Kind) -> [Member] {
        members.filter { $0.member.kind == kind && !$0.isHidden }.map(\.member)
    }

    private static func instanceMembers(of type: TypeDeclaration) -> [Inherited] {
        let isHiddenExtension = type.kind == .extension && type.annotations.contains("private", "fileprivate")
        return type.members.filter { !$0.isStatic }.map { member in
            let isHidden = isHiddenExtension || member.annotations.contains("private", "fileprivate")
            return Inherited(member: member, owner: type.path, isHidden: isHidden)
        }
    }

    private static func declaresIsFinished(_ types: [TypeDeclaration]) -> Bool {
        types.flatMap(\.members).contains { $0.name == "isFinished" && !$0.isStatic }
    }

    private static func notFound(_ wanted: String?, among operations: [String]) -> Failure {
        let cause =
            if let wanted {
                tr("There is no subclass of Operation named \(wanted).")
            } else {
                tr("There is no subclass of Operation here.")
            }
        if operations.isEmpty { return Failure(cause, fix: tr("Give the file that defines your base class.")) }
        return Failure(cause, fix: tr("Write one like these: \(list(operations))"))
    }
}
