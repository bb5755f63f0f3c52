"""What a desktop does to a window, and xdotool cannot."""

import pathlib

from desktop import until
from Xlib import X, Xatom, display
from Xlib.protocol import event


def send(connection, window, kind, *numbers):
    data = (32, [*numbers, *[0] * (5 - len(numbers))])
    window.send_event(
        event.ClientMessage(window=window, client_type=connection.intern_atom(kind), data=data)
    )
    connection.flush()


def next_event(connection, kind):
    while True:
        until(connection.pending_events, lambda: "the window to answer")
        if (found := connection.next_event()).type == kind:
            return found


def press_close_button(window):
    connection = display.Display(window.desktop.display)
    target = connection.create_resource_object("window", int(window.id))
    send(connection, target, "WM_PROTOCOLS", connection.intern_atom("WM_DELETE_WINDOW"))
    connection.sync()
    connection.close()


def drop(window, *paths):
    """Plays the file manager's part in the XDND protocol."""
    connection = display.Display(window.desktop.display)
    atom = connection.intern_atom
    target = connection.create_resource_object("window", int(window.id))
    source = connection.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
    send(connection, target, "XdndEnter", source.id, 5 << 24, atom("text/uri-list"))
    send(connection, target, "XdndDrop", source.id)
    request = next_event(connection, X.SelectionRequest)
    uris = "".join(pathlib.Path(path).as_uri() + "\r\n" for path in paths)
    request.requestor.change_property(request.property, request.target, 8, uris.encode())
    request.requestor.send_event(
        event.SelectionNotify(
            time=request.time,
            requestor=request.requestor,
            selection=request.selection,
            target=request.target,
            property=request.property,
        )
    )
    connection.flush()
    next_event(connection, X.ClientMessage)  # XdndFinished
    connection.close()


def has_window_manager(desktop):
    connection = display.Display(desktop.display)
    check = connection.intern_atom("_NET_SUPPORTING_WM_CHECK")
    found = connection.screen().root.get_full_property(check, Xatom.WINDOW)
    connection.close()
    return found is not None
