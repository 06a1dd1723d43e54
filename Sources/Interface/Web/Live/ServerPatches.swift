import Messages
import Tutorial

// What the server itself puts on a learner's page.
extension Patch {
    /// Tells the page that the worker is ready. A page that is in another language than this loads itself again.
    package static func ready(in language: Language) -> Patch {
        .set(.state, "<i data-state=\"ready\" data-language=\"\(html(language.code))\"></i>")
    }

    package static let busy: Patch = .set(.state, "<i data-state=\"busy\"></i>")

    package static func waiting(for purpose: TurnPurpose, atPlace place: Int) -> Patch {
        let sentence =
            switch purpose {
            case .firstResult: tr("Waiting for a turn: number \(place) in line.")
            case .restOfGrading: tr("The rest of the grading waits for a turn: number \(place) in line.")
            }
        return .set(.state, "<span data-state=\"waiting\">\(html(sentence))</span>")
    }

    package static func trouble(_ sentence: String) -> Patch { .set(.trouble, "<p>\(html(sentence))</p>") }
}
