<?php

class ServerTest extends PHPUnit\Framework\TestCase
{
    private function open(int $port)
    {
        return stream_socket_server(sprintf('tcp://127.0.0.1:%d', $port));
    }

    public function testServes(): void
    {
        proc_open([PHP_BINARY, '-S', 'localhost:8123'], [], $pipes); // want "warning: .*8123"
        $this->assertIsResource($this->open(9100)); // want "note: .*9100"
        $this->assertIsResource($this->open(9100)); // want "note: .*9100"
        $this->assertIsResource($this->open(0));
    }
}
