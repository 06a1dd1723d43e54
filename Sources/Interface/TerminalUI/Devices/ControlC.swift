import CSystem
import Platform

/// The terminal's way to stop work. A signal belongs to the whole process, so the library never looks at it: the
/// program passes it down as a `Cancellation`.
package enum ControlC {
    /// A cancellation that is requested from the moment that Ctrl-C is pressed until `forget()`.
    package static let cancellation: Cancellation = Cancellation(alsoWhen: { system_is_interrupted() })

    /// Catches Ctrl-C, and sees to it that the terminal is restored however oplab stops.
    package static func installSignalHandlers() { system_install_signal_handlers() }

    static var wasPressed: Bool { system_is_interrupted() }

    /// Acts as if Ctrl-C had been pressed, for a page's Stop button. A signal would not do, since Dispatch's threads
    /// block them.
    package static func press() { system_set_interrupted(true) }

    /// Clears the Ctrl-C. Call it once what was interrupted has stopped.
    package static func forget() { system_set_interrupted(false) }
}
