<?php

test('listens', function () {
    $port = 7311;
    stream_socket_server("tcp://0.0.0.0:$port"); // want "7311"
    socket_bind($socket, '127.0.0.1', 7312); // want "7312"
    socket_create_listen(0);
});
