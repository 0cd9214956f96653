pir exact 1 release 3.3
{
    ^%arg_0 {} : tensor<2xf32>
    (%0) = "pd_op.relu" (%arg_0) {} : (tensor<2xf32>) -> tensor<3xf32>
}
