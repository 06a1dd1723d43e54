import Course
import Messages
import Tutorial
import Views

/// What an instructor does to help one learner, who is named by their number in the room.
package enum HelpRequest: Codable, Sendable {
    case lowerHand(learner: String)
    /// Asks for the learner's consent to put their work on the projector.
    case askToShow(learner: String)
    /// Takes that work off the projector, or the question back.
    case takeDown(learner: String)
}

/// How far a learner's work is on its way to the projector.
package enum Showing: Sendable { case no, asked, yes }

// What a room itself puts on its people's pages.
extension Patch {
    package static func following(_ talk: Talk, in course: Course, isFollowing: Bool) -> Patch {
        guard !isFollowing else {
            let leave = button(tr("Look around"), posting: false, to: "/follow")
            return .set(.following, "<p data-following=\"yes\">\(html(tr("Following the instructor."))) \(leave)</p>")
        }
        let place = tr("The instructor is at \"\(course.title(of: talk.slot))\".")
        let vote = talk.isVoteOpen ? " " + tr("A vote is open.") : ""
        let follow = button(tr("Follow"), posting: true, to: "/follow", kind: "primary")
        return .set(.following, "<p>\(html(place + vote)) \(follow)</p>")
    }

    package static func hand(isRaised: Bool) -> Patch {
        let title = isRaised ? tr("Lower hand") : tr("Raise hand")
        return .set(.hand, button(title, posting: !isRaised, to: "/hand", kind: isRaised ? "raised" : ""))
    }

    package static func help(isLookedAt: Bool, showing: Showing) -> Patch {
        func consent(_ title: String, _ isGiven: Bool) -> String {
            button(title, posting: isGiven, to: "/consent", kind: isGiven ? "primary" : "")
        }
        let looking =
            isLookedAt ? "<p>\(html(tr("The instructor is looking at your code and your last run.")))</p>" : ""
        let question = tr("May your code and your last run go on the projector as they are now, without your name?")
        let projector =
            switch showing {
            case .no: ""
            case .asked: "<p>\(html(question)) \(consent(tr("Yes, show them"), true))\(consent(tr("No"), false))</p>"
            case .yes: "<p>\(html(tr("Your code is on the projector."))) \(consent(tr("Take it down"), false))</p>"
            }
        return .set(.help, looking + projector)
    }

    /// A new worker knows nothing of the run that the room has put back on the page.
    package static var restoredRunNotice: Patch {
        let text = tr(
            "The run on this page is from before a restart, and its program has ended. Run it again to work with it.")
        return .add(.notices, paragraphs([Text(text, .warning)]))
    }

    /// A learner's code, for the instructor or the room to read. It names nobody.
    package static func code(_ text: String, at position: Course.Position, of course: Course) -> Patch {
        let heading = "<h1 data-role=\"showing\">\(html(tr("A learner's code for \(course.title(of: position))")))</h1>"
        return .set(.step, heading + Web.code(text))
    }

    /// The projector's only button while it shows a learner's work.
    package static func takingDown(workOf learner: String) -> Patch {
        let (request, keys) = (HelpRequest.takeDown(learner: learner), forwardKeys + backKeys + ["q"])
        return .set(.choices, button(tr("Take it down"), posting: request, to: "/help", kind: "primary", keys: keys))
    }
}
