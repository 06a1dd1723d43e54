import Testing

@testable import Messages
@testable import TestSupport

struct MessageTests {
    let korean: Language

    init() throws { korean = try Language(named: "ko") }

    @Test func aMessageIsWordedWhenItIsShownAndSoAreThoseInsideIt() {
        let message = Message("Completed in \(seconds(1.5)).")
        #expect(message.text == "Completed in 1.5 s.")
        #expect(Language.$current.withValue(korean) { message.text }.contains("1.5초"))
    }

    @Test func aValueThatLooksLikeAPlaceholderStaysAsItIs() {
        #expect(tr("\("{2}") and \("{1}") {3} {x} {") == "{2} and {1} {3} {x} {")
    }

    @Test func aSavedMessageCannotMultiplyItsValues() {
        #expect(Message(template: "{2} {1}", values: [.text("a"), .text("b")])?.text == "b a")
        #expect(Message(template: "{1}{01}", values: [.text("a")]) == nil)
    }

    @Test(arguments: ["ko", "KO", "ko-KR", "ko_KR.UTF-8", "Korean", "한국어"])
    func aLanguageIsKnownByItsCodeLocaleAndNames(_ name: String) throws { #expect(try Language(named: name) == korean) }

    @Test func anUnknownLanguageListsTheKnownOnes() {
        let failure = thrown(Failure.self) { try Language(named: "xx") }
        #expect(failure?.fix?.contains("en, ") == true)
    }

    @Test func aCatalogueHoldsAllThatALanguageNeeds() {
        let catalogue = Catalogue(
            "name fr french français\nyes oui\nen error\nfr erreur\nen fix\nko 해결\nfr lost\n", code: "fr")
        #expect(catalogue.translations == ["error": "erreur"])
        #expect(catalogue.codesByName == ["french": "fr", "français": "fr"] && catalogue.wordsForYes == ["oui"])
    }
}
