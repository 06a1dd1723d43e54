import SwiftSyntax

// Every position in this module is an offset into the UTF-8 of a file.

/// Where each token of a piece of code is. The spaces and comments between them are no part of it.
typealias TokenRanges = [Range<Int>]

extension SyntaxProtocol {
    /// The node's tokens, without those that the parser supplied in place of missing ones.
    var writtenTokens: TokenSequence { tokens(viewMode: .sourceAccurate) }

    var tokenRanges: TokenRanges { writtenTokens.map(\.byteRange) }

    /// The bytes from the node's first token to its last, without the spaces and comments around.
    var byteRange: Range<Int> {
        let start = positionAfterSkippingLeadingTrivia.utf8Offset
        return start..<max(start, endPositionBeforeTrailingTrivia.utf8Offset)
    }
}

extension BracedSyntax {
    /// The byte range between the node's braces, unless one of them is missing.
    var bodyRange: Range<Int>? {
        guard leftBrace.presence == .present, rightBrace.presence == .present else { return nil }
        return leftBrace.byteRange.upperBound..<rightBrace.byteRange.lowerBound
    }
}

/// Turns positions into line numbers.
struct LineTable: Sendable {
    private var lineStarts = [0]

    init(_ text: String) {
        for (position, byte) in text.utf8.enumerated() where byte == UInt8(ascii: "\n") {
            lineStarts.append(position + 1)
        }
    }

    /// The position at which a line begins.
    func start(ofLine line: Int) -> Int { lineStarts[line - 1] }

    /// The number of the line that holds a position, counting from 1.
    func line(at position: Int) -> Int {
        var candidates = lineStarts.indices
        while candidates.count > 1 {
            let middle = candidates.lowerBound + candidates.count / 2
            if lineStarts[middle] <= position {
                candidates = middle..<candidates.upperBound
            } else {
                candidates = candidates.lowerBound..<middle
            }
        }
        return candidates.lowerBound + 1
    }
}
