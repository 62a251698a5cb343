<?php

final class Receipt
{
    public int $issuedAt;

    public function __construct()
    {
        $this->issuedAt = time();
    }
}
