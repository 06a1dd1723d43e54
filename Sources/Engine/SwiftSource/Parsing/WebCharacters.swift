/// The source with plain quotes and spaces in place of those that come with code copied from a web page, or nil if it
/// cannot be parsed. Strings and comments keep theirs.
func normalizingQuotesAndSpaces(_ source: String) -> String? {
    // Quotes go first, since straightening them changes what is a string.
    guard let straightened = replaceInCode(of: source, isCurlyQuote, with: "\"") else { return nil }
    return replaceInCode(of: straightened, isUnusualSpace, with: " ")
}

private func isCurlyQuote(_ scalar: Unicode.Scalar) -> Bool { scalar == "“" || scalar == "”" }

private func isUnusualSpace(_ scalar: Unicode.Scalar) -> Bool {
    let zeroWidthSpace: Unicode.Scalar = "\u{200B}"
    let byteOrderMark: Unicode.Scalar = "\u{FEFF}"
    return !scalar.isASCII && (scalar.properties.isWhitespace || scalar == zeroWidthSpace || scalar == byteOrderMark)
}

/// Replaces unwanted characters outside strings and comments, or returns nil if the source cannot be parsed. A source
/// that has none is not parsed.
private func replaceInCode(
    of source: String, _ isUnwanted: (Unicode.Scalar) -> Bool, with replacement: Unicode.Scalar
) -> String? {
    guard source.unicodeScalars.contains(where: isUnwanted) else { return source }
    guard let pieces = SourcePiece.parsedPieces(of: source) else { return nil }
    var result = String.UnicodeScalarView()
    for piece in pieces {
        let isCode = piece.kind != .string && piece.kind != .comment
        for scalar in piece.text.unicodeScalars {
            result.append(isCode && isUnwanted(scalar) ? replacement : scalar)
        }
    }
    return String(result)
}
