<?php

namespace Testvet;

/** Stands in for the file:// wrapper. It filters what is included, and passes all else through. */
final class Files
{
    private const FOR_INCLUDE = 128;

    /** @var list<callable(string, string): string> each takes a file and its code, and gives the code to run */
    public static array $filters = [];

    /** @var resource|null */
    public $context;
    /** @var resource|false */
    private $handle;

    public static function intercept(): void
    {
        stream_wrapper_unregister('file');
        stream_wrapper_register('file', self::class);
    }

    /** @return mixed what the function gives with PHP's own wrapper; PHP warns of a failure itself */
    private static function native(callable $function, ...$arguments)
    {
        stream_wrapper_restore('file');
        set_error_handler(fn () => true);
        try {
            return $function(...$arguments);
        } finally {
            restore_error_handler();
            self::intercept();
        }
    }

    public function stream_open(string $path, string $mode, int $options, ?string &$opened): bool
    {
        $this->handle = self::native('fopen', $path, $mode, (bool) ($options & STREAM_USE_PATH));
        if ($this->handle && $options & self::FOR_INCLUDE) {
            $opened = realpath($path) ?: $path;
            $code = stream_get_contents($this->handle);
            foreach (self::$filters as $filter) {
                $code = $filter($opened, $code);
            }
            $this->handle = fopen('php://memory', 'w+');
            fwrite($this->handle, $code);
            rewind($this->handle);
        }

        return (bool) $this->handle;
    }

    /** @return string|false */
    public function stream_read(int $count)
    {
        return fread($this->handle, $count);
    }

    public function stream_write(string $data): int
    {
        return (int) fwrite($this->handle, $data);
    }

    public function stream_eof(): bool
    {
        return feof($this->handle);
    }

    public function stream_seek(int $offset, int $whence): bool
    {
        return fseek($this->handle, $offset, $whence) === 0;
    }

    public function stream_tell(): int
    {
        return (int) ftell($this->handle);
    }

    public function stream_flush(): bool
    {
        return fflush($this->handle);
    }

    public function stream_truncate(int $size): bool
    {
        return ftruncate($this->handle, $size);
    }

    public function stream_lock(int $operation): bool
    {
        return $operation === 0 || flock($this->handle, $operation); // 0 asks whether it can lock
    }

    /** @return array|false */
    public function stream_stat()
    {
        return fstat($this->handle);
    }

    /** @return resource */
    public function stream_cast(int $as)
    {
        return $this->handle;
    }

    public function stream_set_option(int $option, int $first, ?int $second): bool
    {
        return $option === STREAM_OPTION_BLOCKING && stream_set_blocking($this->handle, (bool) $first);
    }

    public function stream_close(): void
    {
        fclose($this->handle);
    }

    /** @param mixed $value */
    public function stream_metadata(string $path, int $option, $value): bool
    {
        $functions = [
            STREAM_META_TOUCH => 'touch', STREAM_META_ACCESS => 'chmod', STREAM_META_OWNER => 'chown',
            STREAM_META_OWNER_NAME => 'chown', STREAM_META_GROUP => 'chgrp', STREAM_META_GROUP_NAME => 'chgrp',
        ];

        return self::native($functions[$option], $path, ...(array) $value);
    }

    /** @return array|false */
    public function url_stat(string $path, int $flags)
    {
        return self::native($flags & STREAM_URL_STAT_LINK ? 'lstat' : 'stat', $path);
    }

    public function unlink(string $path): bool
    {
        return self::native('unlink', $path);
    }

    public function rename(string $from, string $to): bool
    {
        return self::native('rename', $from, $to);
    }

    public function mkdir(string $path, int $mode, int $options): bool
    {
        return self::native('mkdir', $path, $mode, (bool) ($options & STREAM_MKDIR_RECURSIVE));
    }

    public function rmdir(string $path): bool
    {
        return self::native('rmdir', $path);
    }

    public function dir_opendir(string $path): bool
    {
        return (bool) $this->handle = self::native('opendir', $path);
    }

    /** @return string|false */
    public function dir_readdir()
    {
        return readdir($this->handle);
    }

    public function dir_rewinddir(): bool
    {
        rewinddir($this->handle);

        return true;
    }

    public function dir_closedir(): bool
    {
        closedir($this->handle);

        return true;
    }
}
