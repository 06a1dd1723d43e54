import FoundationEssentials
import Platform
import SwiftSource

/// The build settings of an Xcode project, as a debug build has them.
package struct XcodeProject {
    /// The fields that are needed, of any of the objects in project.pbxproj.
    private struct Object: Decodable {
        let isa: String
        let name, path, productType, fileRef: String?
        let buildConfigurationList, baseConfigurationReference, baseConfigurationReferenceAnchor: String?
        let baseConfigurationReferenceRelativePath: String?
        let children, files, buildPhases, buildConfigurations, fileSystemSynchronizedGroups: [String]?
        let buildSettings: [String: Setting]?
    }

    /// The value of a build setting, or nil for a list.
    private struct Setting: Decodable {
        let text: String?

        init(from decoder: any Decoder) { text = try? decoder.singleValueContainer().decode(String.self) }
    }

    /// Whether Foundation can decode the old style of property list that Xcode saves. That of Swift 6.0 cannot.
    package static let isFormatKnown: Bool =
        (try? PropertyListDecoder().decode([String: String].self, from: Data("{ key = value; }".utf8))) != nil

    private static let mostBytes = 64 << 20
    /// How deeply groups and includes may nest, since either may lead round in a circle.
    private static let mostDepth = 32

    private let folder: String
    private let objects: [String: Object]
    private let parents: [String: String]

    /// Reads an .xcodeproj. Nil if its project.pbxproj cannot be read.
    init?(at path: String) {
        struct Contents: Decodable { let objects: [String: Object] }
        guard let text = try? Files.text(at: "\(path)/project.pbxproj", limit: Self.mostBytes),
            let contents = try? PropertyListDecoder().decode(Contents.self, from: Data(text.utf8))
        else { return nil }
        folder = Files.folder(of: path)
        objects = contents.objects
        parents = Dictionary(objects.flatMap { id, object in (object.children ?? []).map { ($0, id) } }) { first, _ in
            first
        }
    }

    /// The settings of the target that has a file, or else of the app. `path` is from the project's folder.
    func settings(ofFileAt path: String) -> SwiftSettings {
        let targets = all("PBXNativeTarget").filter { $0.productType?.contains("test") != true }
        let target =
            targets.first { has(path, $0) } ?? targets.first { $0.productType?.hasSuffix(".application") == true }
            ?? targets.first
        let lists = (all("PBXProject") + [target].compactMap(\.self)).compactMap {
            $0.buildConfigurationList.flatMap { objects[$0] }
        }
        let levels = lists.isEmpty ? [all("XCBuildConfiguration")] : lists.map { find($0.buildConfigurations) }
        var values: [String: String] = [:]
        for configurations in levels {
            guard let debug = configurations.first(where: { $0.name == "Debug" }) ?? configurations.first else {
                continue
            }
            let own = (debug.buildSettings ?? [:]).compactMap { name, setting in setting.text.map { (name, $0) } }
            let inherited = configurationFile(of: debug).map { Self.assignments(inFileAt: $0) } ?? []
            for (name, value) in inherited + own where value != "$(inherited)" { values[name] = value }
        }
        func value(_ name: String) -> String? {
            let text = values[name]
            return text?.wholeMatch(of: /\$[({](\w+)[)}]/).map { values[String($0.1)] } ?? text
        }
        return SwiftSettings(
            languageMode: value("SWIFT_VERSION").flatMap { Int($0.prefix(while: \.isNumber)) }.map { $0 < 6 ? 5 : 6 },
            defaultIsolation: value("SWIFT_DEFAULT_ACTOR_ISOLATION").flatMap(SwiftSettings.Isolation.init),
            isApproachable: value("SWIFT_APPROACHABLE_CONCURRENCY").map { $0 == "YES" })
    }

    private func all(_ kind: String) -> [Object] {
        objects.filter { $0.value.isa == kind }.sorted { $0.key < $1.key }.map(\.value)
    }

    private func find(_ ids: [String]?) -> [Object] { (ids ?? []).compactMap { objects[$0] } }

    /// The path of a file or a group, from the project's folder.
    private func path(of id: String) -> String {
        sequence(first: id) { parents[$0] }.prefix(Self.mostDepth).compactMap { objects[$0]?.path }.reversed().joined(
            separator: "/")
    }

    private func has(_ file: String, _ target: Object) -> Bool {
        (target.fileSystemSynchronizedGroups ?? []).contains { file.hasPrefix(path(of: $0) + "/") }
            || find(target.buildPhases).flatMap { find($0.files) }.compactMap(\.fileRef).contains {
                path(of: $0) == file
            }
    }

    private func configurationFile(of configuration: Object) -> String? {
        guard let id = configuration.baseConfigurationReference ?? configuration.baseConfigurationReferenceAnchor else {
            return nil
        }
        return [folder, path(of: id), configuration.baseConfigurationReferenceRelativePath].compactMap(\.self).joined(
            separator: "/")
    }

    /// The assignments of an xcconfig and of what it includes, in order. One that is missing, as Pods' often are, has none.
    private static func assignments(inFileAt path: String, visited: [String] = []) -> [(String, String)] {
        let real = Files.resolve(path)
        guard !visited.contains(real), Files.isRegular(real), let text = try? Files.text(at: real) else { return [] }
        return text.split(whereSeparator: \.isNewline).flatMap { line -> [(String, String)] in
            if let include = line.prefixMatch(of: /\s*#include\??\s*"([^"]+)"/) {
                return assignments(inFileAt: "\(Files.folder(of: real))/\(include.1)", visited: visited + [real])
            }
            let match = line.prefixMatch(of: /\s*(\w+)(?:\[config=Debug\])?\s*=\s*([^\s;\/]+)/)
            return match.map { [(String($0.1), String($0.2))] } ?? []
        }
    }
}
