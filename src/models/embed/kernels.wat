;; The two inner loops of embedding and of searching vectors, in SIMD. Addresses and sizes are in bytes.
(module
  (memory (export "memory") 1)

  ;; Adds up the rows of floats whose addresses stand from $list to $listEnd. $rowSize is a multiple of 64.
  (func (export "sum") (param $list i32) (param $listEnd i32) (param $rowSize i32) (param $out i32)
    (local $column i32) (local $item i32) (local $row i32)
    (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (loop $columns
      (local.set $a (local.tee $b (local.tee $c (local.tee $d (v128.const i32x4 0 0 0 0)))))
      (local.set $item (local.get $list))
      (block $done
        (loop $rows
          (br_if $done (i32.ge_u (local.get $item) (local.get $listEnd)))
          (local.set $row (i32.add (i32.load (local.get $item)) (local.get $column)))
          (local.set $a (f32x4.add (local.get $a) (v128.load (local.get $row))))
          (local.set $b (f32x4.add (local.get $b) (v128.load offset=16 (local.get $row))))
          (local.set $c (f32x4.add (local.get $c) (v128.load offset=32 (local.get $row))))
          (local.set $d (f32x4.add (local.get $d) (v128.load offset=48 (local.get $row))))
          (local.set $item (i32.add (local.get $item) (i32.const 4)))
          (br $rows)))
      (local.set $row (i32.add (local.get $out) (local.get $column)))
      (v128.store (local.get $row) (local.get $a))
      (v128.store offset=16 (local.get $row) (local.get $b))
      (v128.store offset=32 (local.get $row) (local.get $c))
      (v128.store offset=48 (local.get $row) (local.get $d))
      (local.set $column (i32.add (local.get $column) (i32.const 64)))
      (br_if $columns (i32.lt_u (local.get $column) (local.get $rowSize)))))

  ;; For each row from $row to $end, its dot product with the 16-bit $query, times its scale, as a float at $out.
  ;; A row is $width signed bytes, a multiple of 16, and then its scale.
  (func (export "dots") (param $query i32) (param $row i32) (param $end i32) (param $width i32) (param $out i32)
    (local $at i32) (local $rowEnd i32) (local $sum v128) (local $bytes v128)
    (block $done
      (loop $rows
        (br_if $done (i32.ge_u (local.get $row) (local.get $end)))
        (local.set $sum (v128.const i32x4 0 0 0 0))
        (local.set $at (local.get $query))
        (local.set $rowEnd (i32.add (local.get $row) (local.get $width)))
        (loop $columns
          (local.set $bytes (v128.load (local.get $row)))
          (local.set $sum (i32x4.add (local.get $sum) (i32x4.add
            (i32x4.dot_i16x8_s (i16x8.extend_low_i8x16_s (local.get $bytes)) (v128.load (local.get $at)))
            (i32x4.dot_i16x8_s (i16x8.extend_high_i8x16_s (local.get $bytes)) (v128.load offset=16 (local.get $at))))))
          (local.set $at (i32.add (local.get $at) (i32.const 32)))
          (local.set $row (i32.add (local.get $row) (i32.const 16)))
          (br_if $columns (i32.lt_u (local.get $row) (local.get $rowEnd))))
        (f32.store (local.get $out) (f32.mul (f32.load (local.get $row)) (f32.convert_i32_s (i32.add
          (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
          (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))))
        (local.set $out (i32.add (local.get $out) (i32.const 4)))
        (local.set $row (i32.add (local.get $row) (i32.const 4)))
        (br $rows)))))
