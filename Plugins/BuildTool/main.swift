// Does the work of the build plugins. Usage: BuildTool JOB OUTPUT ARGUMENT...
import Foundation

/// Swift source that holds the files, each under its path from `root`.
func embedding(_ paths: [String], from root: String) throws -> String {
    let entries = try paths.map { path in
        let text = try String(contentsOfFile: "\(root)/\(path)", encoding: .utf8)
        return "    (\(String(reflecting: path)), \(String(reflecting: text))),\n"
    }
    return "let embeddedFiles: [(path: StaticString, text: StaticString)] = [\n" + entries.joined() + "]\n"
}

/// Swift source that holds a 64-bit FNV-1a hash of the files.
func fingerprinting(_ paths: [String], from root: String) throws -> String {
    var hash: UInt64 = 0xCBF2_9CE4_8422_2325
    for byte in try embedding(paths, from: root).utf8 { hash = (hash ^ UInt64(byte)) &* 0x100_0000_01B3 }
    return "let embeddedFingerprint: String = \"\(hash)\"\n"
}

/// Swift source that lists the rules and declares their codes. NeverFinished.swift has the code `never-finished`.
func listing(rules paths: [String]) -> String {
    let types = paths.map { URL(filePath: $0).deletingPathExtension().lastPathComponent }
    let codes = types.map { type in
        let text = type.map { $0.isUppercase ? "-" + $0.lowercased() : String($0) }.joined().dropFirst()
        return "    package static let \(type.prefix(1).lowercased() + type.dropFirst()) = Self(\"\(text)\")\n"
    }
    return "import Trace\nextension Finding.Code {\n\(codes.joined())}\n"
        + "var allRules: [any Rule.Type] { [\(types.map { $0 + ".self" }.joined(separator: ", "))] }\n"
}

/// The module that a line imports, as in `@testable import Views` or `private import struct Views.Text`.
func importedModule(in line: String) -> String? {
    let access = ["public", "package", "internal", "fileprivate", "private"]
    let kinds = ["struct", "class", "enum", "protocol", "typealias", "func", "var", "let"]
    let words = line.split(separator: " ").map(String.init).drop { $0.hasPrefix("@") || access.contains($0) }
    guard words.first == "import", let path = words.dropFirst().first(where: { !kinds.contains($0) }) else {
        return nil
    }
    return String(path.prefix { $0 != "." })
}

/// A compiler error for each import of a module that the target has not declared.
func errors(forImportsOf undeclared: [String], in paths: [String]) throws -> [String] {
    try paths.flatMap { path in
        let lines = try String(contentsOfFile: path, encoding: .utf8).components(separatedBy: "\n")
        // Below the first declaration, an import is part of a program in a string.
        let heading = lines.prefix { !$0.contains("{") && !$0.contains("\"\"\"") || $0.hasPrefix("//") }
        return lines.enumerated().compactMap { index, line -> String? in
            guard index < heading.count || !line.hasPrefix(" "), let module = importedModule(in: line),
                undeclared.contains(module)
            else { return nil }
            return "\(path):\(index + 1):1: error: \(module) is not among this target's imports in Package.swift"
        }
    }
}

let output = CommandLine.arguments[2]
let arguments = Array(CommandLine.arguments.dropFirst(3))
var source = ""
switch CommandLine.arguments[1] {
case "embed": source = try embedding(Array(arguments.dropFirst()), from: arguments[0])
case "fingerprint": source = try fingerprinting(Array(arguments.dropFirst()), from: arguments[0])
case "list-rules": source = listing(rules: arguments)
default:
    let found = try errors(forImportsOf: arguments[0].components(separatedBy: ","), in: Array(arguments.dropFirst()))
    for error in found { print(error) }
    if !found.isEmpty { exit(1) }
}
// An output that is left untouched is not compiled again.
if (try? String(contentsOfFile: output, encoding: .utf8)) != source {
    try source.write(toFile: output, atomically: true, encoding: .utf8)
}
