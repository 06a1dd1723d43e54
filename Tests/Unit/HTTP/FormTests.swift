import Foundation
import HTTP
import Testing

@testable import TestSupport

struct FormTests {
    @Test func aFormIsReadAsABrowserWroteIt() {
        let fields = formFields(in: Array("name=Ada+L%C3%B6%2B&code=a=b&name=second&empty&odd=100%&%zz=%4".utf8))
        #expect(fields == ["name": "Ada Lö+", "code": "a=b", "empty": "", "odd": "100%", "%zz": "%4"])
    }

    @Test func anyTextComesBackAsItWasSent() throws {
        for seed in rounds(500) {
            var random = Seeded(state: seed)
            let text = random.mutate("name=민아&code=%41 + 1", inserting: ["%", "&", "=", "+", "\0", "😀", "\r\n"])
            let encoded = try #require(text.addingPercentEncoding(withAllowedCharacters: .alphanumerics))
            #expect(formFields(in: Array("a=\(encoded)&b=".utf8)) == ["a": text, "b": ""])
            #expect(formFields(in: Array(text.utf8)).count <= text.utf8.count { $0 == UInt8(ascii: "&") } + 1)
        }
    }
}
