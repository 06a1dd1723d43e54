import Messages

/// The error for a program that did not run because the kernel would not confine it. It ends a whole check, since no
/// one class is at fault.
package struct CannotConfine: Error {
    /// The system's words for the error.
    let reason: String

    package var failure: Failure {
        Failure(
            tr(
                "check runs your code only where the kernel can keep it from changing anything, and here it cannot: \(reason)."
            ),
            fix: tr(
                "It needs seccomp, and either Landlock of Linux 6.2 or later, or user namespaces. Start a container with --security-opt seccomp=unconfined, and use no emulator."
            ))
    }
}
