import SwiftSyntax

/// The source with spaces in place of each `nonisolated` on a type, an extension or a protocol.
///
/// Swift 6.0 rejects those. It has no main-actor default either, which is what they are there to undo.
package func blankingNonisolatedTypes(in source: String) -> String {
    guard source.contains("nonisolated") else { return source }
    let ranges = parse(source) { file in
        file.tokens(viewMode: .sourceAccurate).filter { token in
            let declaration = token.parent?.as(DeclModifierSyntax.self)?.parent?.parent
            return token.text == "nonisolated" && declaration?.isProtocol(DeclGroupSyntax.self) == true
        }.map(\.byteRange)
    }
    var bytes = Array(source.utf8)
    for position in (ranges ?? []).joined() { bytes[position] = UInt8(ascii: " ") }
    return String(decoding: bytes, as: UTF8.self)
}
